"""The index with some files restored to an earlier revision, to find the users of deleted symbols."""

from collections.abc import Mapping

from lodemap.index.base.rows import FileInfo
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.storage.writer import Store
from lodemap.index.sync.update import Updater
from lodemap.parsers.registry import is_code
from lodemap.workspace.file_roles import role_of
from lodemap.workspace.paths import name_of, parent_of


class RevisionOverlay(Snapshot):
    """Overlays earlier file versions on the current index.

    Files added since then stay visible. A search by name covers only the files that mention the name now.
    """

    def __init__(self, now: Snapshot, versions: Mapping[str, bytes], parser: Parser) -> None:
        super().__init__(now.root, now.db, now.why_absent)
        self._now = now
        self._blobs: dict[int, dict[str, bytes]] = {}
        self.restored: dict[str, FileInfo] = {}
        store = Store(now.db)
        scan = Updater(now.root).scan(store)
        for path, parsed in parser.parse_all(versions).items():
            if parsed.why_left_out:
                continue
            language, analysis, text = parsed.language, parsed.analysis, parsed.compressed_text
            number = -1 - len(self._blobs)  # No stored file has a negative id.
            declared = entry.rules if (entry := store.entry(path)) else scan.declared(path)
            code = is_code(language)
            role = role_of(path, is_code=code, says_generated=analysis.says_generated, declared=declared)
            self.restored[path] = FileInfo(number, path, language, role, len(versions[path]), 0, b"")
            self._blobs[number] = {"outline": analysis.outline, "links": analysis.links, "text": text}
        self._gone = [path for path in self.restored if not now.has(path)]

    def file(self, path: str) -> FileInfo | None:
        return self.restored.get(path) or self._now.file(path)

    def files(self) -> dict[str, FileInfo]:
        return self.memoised("files", lambda: dict(sorted((self._now.files() | self.restored).items())))

    def is_folder(self, path: str) -> bool:
        return self._now.is_folder(path) or any(gone.startswith(f"{path}/") for gone in self._gone)

    def files_in(self, folder: str) -> list[str]:
        gone = (path for path in self._gone if parent_of(path) == folder)
        return self.memoised(("in", folder), lambda: sorted([*self._now.files_in(folder), *gone]))

    def files_named(self, name: str) -> list[str]:
        gone = (path for path in self._gone if name_of(path) == name)
        return self.memoised(("named", name), lambda: sorted([*self._now.files_named(name), *gone]))

    def defined(self, name: str) -> list[tuple[str, int]]:
        unchanged = [found for found in self._now.defined(name) if found[0] not in self.restored]
        return sorted(unchanged + self.memoised("restored names", self._restored_names).get(name, []))

    def mentioning(self, name: str) -> list[str]:
        return self._now.mentioning(name)

    def _restored_names(self) -> dict[str, list[tuple[str, int]]]:
        names: dict[str, list[tuple[str, int]]] = {}
        for path in self.restored:
            for ordinal, definition in enumerate(self.definitions(path)):
                names.setdefault(definition.name, []).append((path, ordinal))
        return names

    def _blob(self, file: int, column: str) -> bytes:
        return self._blobs[file][column] if file < 0 else super()._blob(file, column)
