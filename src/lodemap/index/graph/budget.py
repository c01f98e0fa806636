"""The limit on the work of one `impact` query.

Work is estimated from what is read, never from the clock or from what is cached, so a query is always cut at
the same place. The costs are roughly microseconds of one core.
"""

LIMIT = 280_000
SHARE_OF_REQUESTS = 0.5
"""The search for requests has a further budget of this size, so that it starves no other search."""

OPEN_FILE, OPEN_KILOBYTE = 500, 25
"""Loading a file's text and tables. Each file is charged once."""
SCAN_KILOBYTE, SUBSTRING = 3, 2
"""Finding one name in a file's text, and checking each match. A short name is part of many words."""
FIRST_USE, FURTHER_USE = 500, 100
"""Resolving the uses of one name in a file. The first pays for the imports and types that the rest share."""
RECEIVER = 100
"""Inferring the type of the expression before a member's name."""
REVISIT, LINK, STEP = 40, 50, 10
"""Checking a use against one symbol, listing it, and following it towards the tests."""
LOOKUP, LOOKUP_FILE = 400, 8
"""Asking the index for the files that mention a name."""
IMPORT = 60
"""Finding the files that one import names."""
DEFINITION = 600
"""Finding the ancestors of the type that holds a definition."""
TABLE = 60_000
"""Reading all the routes, which each URL is matched against."""
CANDIDATE, TEXT, TEXT_KILOBYTE = 15, 30, 6
"""Listing a file, loading its text, and checking whether it spells a route."""
SPELLING, REQUEST = 50, 200
"""Reading a line that spells a route, and finding which routes a URL reaches and how it is sent."""
CONSTANT = 500
"""Finding the value of the name that a URL starts with."""


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit = self.left = limit
        self._opened: set[str] = set()
        self._located: set[str] = set()

    def spend(self, cost: int) -> None:
        self.left -= cost

    def cost_to_open(self, path: str, size: int) -> int:
        return 0 if path in self._opened else OPEN_FILE + OPEN_KILOBYTE * size // 1024

    def open(self, path: str, size: int) -> None:
        self.left -= self.cost_to_open(path, size)
        self._opened.add(path)

    def open_imports(self, path: str, imports: int) -> None:
        if path not in self._located:
            self._located.add(path)
            self.left -= OPEN_FILE + IMPORT * imports
