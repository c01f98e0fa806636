"""Why a file is in a pack, read from the signals that ranked it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lodemap.context_builder.evidence.leaders import Neighbour
from lodemap.context_builder.model.scorer import SUM_MARK
from lodemap.context_builder.packing.render import Caption
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.index.analysis.terms import (
    TEXT_IDS,
    Field,
    spaced,
    stem,
    term_id,
    terms_of_token,
    tokens_of,
    words_of,
)

_LISTED_WORDS = 3
_MAX_WORD = 30
_QUOTED = 1.3
"""Three runs of words in common, or more."""
_LIKE_COMMIT, _RECENT_COMMIT, _USUAL_COMPANY = 0.2, 0.76, 0.2
"""The values of `best_message`, `last_change` and `then_changes_with` that are worth a mention."""
_LEAST_SHARE = 0.03


def caption_of(ranking: Ranking, row: int, *, explain: bool) -> Caption:
    """`row` is the chunk that brings its file into the pack."""
    reasons = (*_from_the_request(ranking, row), *_from_the_tree(ranking, row)) or ("no word matches",)
    score = float(f"{ranking.file_probability[ranking.rows.file[row]]:.5g}")
    return Caption(score, reasons, _shares(ranking, row) if explain else "")


def _from_the_request(ranking: Ranking, row: int) -> Iterator[str]:
    """The most telling first."""
    sources, values, definition = ranking.sources, ranking.values, ranking.rows.definition(row)
    path, first, last = ranking.rows.excerpt(row)
    if path in sources.focus:
        yield "in focus"
    if values["frame"][row]:
        yield "the task points here"
    if definition and (
        max(values["named"][row], values["named_member"][row]) > 0.4 or definition.name in sources.hints
    ):
        yield f"defines {definition.name}"
    if values["path"][row] > 0.2:
        yield "named in the task"
    hints = sorted(sources.occurrences, key=lambda found: found.count)
    if held := [
        each.hint for each in hints if any(first <= line <= last for line in each.lines.get(path, ()))
    ]:
        yield f"holds {', '.join(hint[:_MAX_WORD] for hint in held[:_LISTED_WORDS])}"
    if any(path in found.files for found in hints):
        yield "named by a hint"
    if values["phrase"][row] > _QUOTED:
        yield "quoted in the task"
    if words := _matched_words(ranking, row):
        yield f"matches {', '.join(words)}"
    if ranking.adjustments["meaning"][row] > 0.3:
        yield "similar in meaning"


def _from_the_tree(ranking: Ranking, row: int) -> Iterator[str]:
    values, own = ranking.values, (ranking.rows.path(row), ranking.rows.ordinal[row])
    linked = (each for each in ranking.leaders.neighbours if each[:2] == own)
    yield from dict.fromkeys(_relation_of(ranking, each) for each in linked)
    if ranking.adjustments["focus"][row] and own[0] not in ranking.sources.focus:
        yield "imported by a file in focus"
    if values["best_message"][row] > _LIKE_COMMIT:
        yield "changed by a commit like the task"
    if values["then_changes_with"][row] > _USUAL_COMPANY:
        yield "has changed with a likely file"
    if values["last_change"][row] > _RECENT_COMMIT:
        yield "changed lately"
    if values["file_words"][row] > 0 and not ranking.tables.in_symbol[row].any():
        yield "the task's words are elsewhere in the file"


def _relation_of(ranking: Ranking, neighbour: Neighbour) -> str:
    seed = ranking.rows.definition(neighbour.seed)
    return f"{neighbour.relation} {seed.name if seed else ranking.rows.path(neighbour.seed)}"


def _matched_words(ranking: Ranking, row: int) -> list[str]:
    tables = ranking.tables
    worth = tables.stats.worth * (tables.in_symbol[row] + 2 * tables.labels[row])
    if worth[~tables.stats.is_joined].any():
        worth[tables.stats.is_joined] = 0
    terms = list(tables.task.terms.items())
    best = [terms[n] for n in np.argsort(-worth, kind="stable")[: 2 * _LISTED_WORDS] if worth[n]]
    text = _symbol_text(ranking, row) if best else ""
    lowered = text.lower()
    spelt: dict[str, str] = {}
    for key, term in best:
        if word := term.word if term.word.lower() in lowered else _spelling(key, text):
            spelt.setdefault(word.lower(), word[:_MAX_WORD])
        if len(spelt) == _LISTED_WORDS:
            break
    return list(spelt.values())


def _symbol_text(ranking: Ranking, row: int) -> str:
    """All that the row's terms come from: its definition's lines, its name and its file's path."""
    rows, definition = ranking.rows, ranking.rows.definition(row)
    parts = [rows.text(own) for own in np.flatnonzero(rows.symbol == rows.symbol[row]).tolist()]
    return "\n".join([*parts, definition.qualified_name if definition else "", rows.path(row)])


def _spelling(term: str, text: str) -> str:
    """How the text spells a term: as a word if it can, else as the whole identifier."""
    number = term_id(Field.TEXT, term)
    identifier = next((token for token in spaced(text).split() if number in TEXT_IDS[token]), b"").decode()
    token = next((token for token in tokens_of(identifier) if term in terms_of_token(token)), "")
    word = next(
        (word for word in (*words_of(token), term) if stem(word) == term and word in token.lower()), ""
    )
    return word or token


def _shares(ranking: Ranking, row: int) -> str:
    """How much of the row's lead over the average candidate each signal makes, or takes away."""
    leads = defaultdict[str, float](float)
    for name, lead in ranking.last.network.contributions(ranking.values, len(ranking.rows), row).items():
        leads[name.partition(SUM_MARK)[0]] += lead
    leads |= {name: values[row] - values.mean() for name, values in ranking.adjustments.items()}
    total = sum(map(abs, leads.values())) or 1
    ranked = sorted(leads.items(), key=lambda item: -item[1])
    shares = [f"{name} {lead / total:+.0%}" for name, lead in ranked if abs(lead) >= _LEAST_SHARE * total]
    return ", ".join(shares) or "no signal sets it apart"
