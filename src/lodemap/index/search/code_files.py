"""List the files that hold code."""

from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import has_parser
from lodemap.workspace.file_roles import Role

_NOT_CODE = (Role.DOC, Role.DATA)


def code_files(snapshot: Snapshot) -> list[str]:
    files = snapshot.files().values()
    return [info.path for info in files if info.role not in _NOT_CODE and has_parser(info.language)]
