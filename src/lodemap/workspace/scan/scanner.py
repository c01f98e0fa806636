"""Look again at the paths that may have changed, and report how the disk differs from what is known."""

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap.workspace import platforms
from lodemap.workspace.file_roles import OUTPUT_NAMES, why_leave_out_file
from lodemap.workspace.paths import parent_of
from lodemap.workspace.scan.entries import GIT_ENTRY, Entry, KnownEntries
from lodemap.workspace.scan.fingerprints import UNSETTLED, changed, stamp_to_keep

if TYPE_CHECKING:
    from lodemap.workspace.scan.ignore import Policy, Rules


class Scan:
    def __init__(self, root: Path, known_entries: KnownEntries, policy: Callable[[], Policy]) -> None:
        self.gone: set[str] = set()
        """Paths to forget, with all below them, before the rest is recorded."""
        self.entries: list[Entry] = []
        """Folders, and files left out unread."""
        self.to_read: dict[str, bytes] = {}
        """Files that may have changed, each with the roles that `.gitattributes` declares."""
        self.never_read: set[str] = set()
        """Those of `to_read` of which no earlier version is known."""
        self.rule_files: dict[str, dict[str, int]] = {}
        """For each folder listed, the stamps of the files that its rules come from."""
        self._prefix, self._known_entries, self._policy = f"{root}/", known_entries, policy
        self._listings: dict[str, tuple[int, dict[str, os.DirEntry[str]], str]] = {}
        self._rules: dict[str, Rules] = {}

    def run(self, suspects: Iterable[str], checkpoint: Callable[[int], None]) -> None:
        folders: list[str] = []
        files: dict[str, bytes] = {}
        for path in suspects:
            known = self._known_entries.entry(path)
            if known and known.stamp is not None and self._is_still(known):
                if known.is_folder:
                    folders.append(path)
                else:
                    files[path] = known.rules
            else:
                folders.append(parent_of(path))
        for start in sorted(set(folders)):
            if start == "" or (self._known_entries.entry(start) and not self._is_gone(start)):
                pending = [start]
                while pending:
                    checkpoint(len(self.to_read))
                    pending += self._visit(pending.pop())
        for path, declared in files.items():
            if not self._is_gone(path):
                self.to_read.setdefault(path, declared)

    def why_ignored(self, path: str) -> str:
        """The rule that keeps out the path, whose folder is indexed."""
        is_folder = os.path.isdir(self._prefix + path)
        return self._policy().why_ignored(self._rules_in(parent_of(path)), path, is_folder=is_folder)

    def _is_still(self, known: Entry) -> bool:
        """Whether the path is still a folder, or still a regular file."""
        try:
            mode = os.lstat(self._prefix + known.path).st_mode
        except OSError:
            return False
        if known.is_folder:
            return stat.S_ISDIR(mode) and not platforms.is_link(Path(self._prefix + known.path))
        return stat.S_ISREG(mode)

    def _is_gone(self, path: str) -> bool:
        while path and path not in self.gone:
            path = parent_of(path)
        return bool(path)

    def _listing(self, folder: str) -> tuple[int, dict[str, os.DirEntry[str]], str]:
        if folder not in self._listings:
            stamp = stamp_to_keep(self._prefix + folder)
            try:
                with os.scandir(self._prefix + folder) as items:
                    self._listings[folder] = stamp, {item.name: item for item in items}, ""
            except OSError as error:
                self._listings[folder] = stamp, {}, f"unreadable: {error.strerror}"
        return self._listings[folder]

    def declared(self, path: str) -> bytes:
        """What the attributes files declare a file to be, whether or not it exists."""
        return self._policy().declared(self._rules_in(parent_of(path)), path)

    def _rules_in(self, folder: str) -> Rules:
        missing = [folder]
        while missing[-1] and missing[-1] not in self._rules:
            missing.append(parent_of(missing[-1]))
        for path in reversed(missing):
            if path not in self._rules:
                policy, names = self._policy(), set(self._listing(path)[1])
                above = self._rules.get(parent_of(path))
                self._rules[path] = policy.below(above, path, names) if above else policy.at_root(names)
        return self._rules[folder]

    def _visit(self, folder: str) -> list[str]:
        """Compare one folder with its known entries, and return the subfolders that need the same."""
        if folder in self.rule_files:
            return []
        rules = self._rules_in(folder)
        stamp, items, problem = self._listings.pop(folder)
        entry = Entry(folder, True, stamp, problem or rules.reason, rules.digest(folder))
        before = self._known_entries.entry(folder)
        same_rules = before is not None and before.rules == entry.rules
        self.entries.append(entry)
        self.rule_files[folder] = rules.sources.stamps
        known = {child.path: child for child in self._known_entries.children(folder)} if before else {}
        subfolders = []
        for name in () if entry.reason else sorted(items):
            item, printable = items[name], name.encode(errors="backslashreplace").decode()
            path = f"{folder}/{printable}" if folder else printable
            is_folder = (
                item.is_dir(follow_symlinks=False) and not platforms.is_link(item) and printable == name
            )
            old = known.get(path)
            if old and old.is_folder != is_folder:
                old = None
            if not (old and same_rules) and self._policy().why_ignored(rules, path, is_folder=is_folder):
                continue
            if is_folder:
                # Whether a folder is build output depends on what lies beside it.
                if not (old and same_rules) or name in OUTPUT_NAMES:
                    subfolders.append(path)
            elif reason := _why_not_read(item, printable):
                if old != (left_out := Entry(path, False, None, reason)):
                    self.entries.append(left_out)
                    old = None
            else:
                declared = old.rules if old and same_rules else self._policy().declared(rules, path)
                if self._needs_reading(old, declared, same_rules=same_rules):
                    self.to_read[path] = declared
                if old is None or old.stamp is None:
                    self.never_read.add(path)
            if old:
                del known[path]
        self.gone.update(known)
        if rules.git_failure:
            self._ask_git_again(folder, rules.git_failure)
        return subfolders

    def _ask_git_again(self, folder: str, failure: str) -> None:
        """Record a failure under a stamp that never holds, so that each update lists the folder anew."""
        path = f"{folder}/{GIT_ENTRY}" if folder else GIT_ENTRY
        reason = f"tracked files that a rule would leave out are missing until git answers ({failure})"
        self.entries.append(Entry(path, False, None, reason))
        self.rule_files[path] = {self._prefix + path + "/index": UNSETTLED}

    def _needs_reading(self, old: Entry | None, declared: bytes, *, same_rules: bool) -> bool:
        if old is None or old.stamp is None or old.rules != declared:
            return True
        # New rules may bring a new size limit, which matters to a file that was skipped or is large.
        if not same_rules and (old.reason or self._is_over_limit(old.path)):
            return True
        return bool(changed(self._prefix, [(old.path, old.stamp)]))

    def _is_over_limit(self, path: str) -> bool:
        try:
            return os.lstat(self._prefix + path).st_size > self._policy().settings.max_file_bytes
        except OSError:
            return True


def _why_not_read(item: os.DirEntry[str], printable: str) -> str:
    if printable != item.name:
        return "the name is not UTF-8"
    if platforms.is_link(item):
        return "symbolic link"
    return why_leave_out_file(item.name) if item.is_file() else "not a regular file"
