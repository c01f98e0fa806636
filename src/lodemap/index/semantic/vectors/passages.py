"""The text that is embedded for a chunk. A change to it makes every user embed everything again."""

from lodemap.index.base.rows import FileInfo
from lodemap.index.semantic.vectors.embedder import clip
from lodemap.index.storage.snapshot import Snapshot

RECIPE = b"1"
"""Raise it with any change to the text, so that each index drops the codes that it made of the old."""
MAX_TEXT_BYTES = 2000
"""Below the 2,048 tokens that Gemini takes, and 100 of them are below OpenAI's 300,000 for a request."""


def passages_of(snapshot: Snapshot, file: FileInfo) -> list[str]:
    """One for each chunk: its symbol's name, then its masked lines, with no indentation and no positions."""
    corpus, lines, definitions = snapshot.corpus(), snapshot.lines(file.path), snapshot.definitions(file.path)
    chunks = corpus.chunks_of(file.id)
    columns = [
        corpus.column(name)[chunks.start : chunks.stop] for name in ("start_line", "end_line", "ordinal")
    ]
    passages = []
    for start, end, ordinal in zip(*(column.tolist() for column in columns), strict=True):
        title = definitions[ordinal].qualified_name if ordinal >= 0 else ""
        text = "\n".join(filter(None, map(str.strip, [title, *lines[start - 1 : end]])))
        passages.append(clip(text, MAX_TEXT_BYTES))
    return passages
