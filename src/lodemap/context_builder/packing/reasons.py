"""Why a file is in a pack, read from the signals that ranked it."""

from collections.abc import Iterator

import numpy as np

from lodemap.context_builder.packing.render import Caption
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.context_builder.signals.graph import Neighbour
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
_LEAST_SHARE = 0.03


def caption_of(ranking: Ranking, row: int, *, explain: bool) -> Caption:
    """`row` is the chunk that brings its file into the pack."""
    reasons = tuple(_reasons(ranking, row)) or ("near a match",)
    score = float(f"{ranking.file_probability[ranking.rows.file[row]]:.5g}")
    return Caption(score, reasons, _shares(ranking, row) if explain else "")


def relation_of(ranking: Ranking, neighbour: Neighbour) -> str:
    seed = ranking.rows.definition(neighbour.seed)
    return f"{neighbour.relation} {seed.name if seed else ranking.rows.path(neighbour.seed)}"


def _reasons(ranking: Ranking, row: int) -> Iterator[str]:
    """The most telling first."""
    value = {name: values[row] for name, values in ranking.values.items()}
    definition, leaders = ranking.rows.definition(row), ranking.leaders
    if value["focus"] == 1:
        yield "in focus"
    if value["frame"]:
        yield "the task points here"
    if definition and max(value["named"], value["named_member"]) > 0.4:
        yield f"defines {definition.name}"
    if value["path"] > 0.2:
        yield "named in the task"
    if value["phrase"] > _QUOTED:
        yield "quoted in the task"
    if words := _matched_words(ranking, row):
        yield f"matches {', '.join(words)}"
    if value["meaning"] > 0.3:
        yield "similar in meaning"
    own = ranking.rows.path(row), ranking.rows.ordinal[row]
    linked = (each for each in leaders.neighbours if each[:2] == own)
    yield from dict.fromkeys(relation_of(ranking, each) for each in linked)
    if 0 < value["focus"] < 1:
        yield "imported by a file in focus"


def _matched_words(ranking: Ranking, row: int) -> list[str]:
    evidence = ranking.evidence
    worth = evidence.worth * (evidence.in_symbol[row] + 2 * evidence.labels[row])
    if worth[~evidence.matches.is_joined].any():
        worth[evidence.matches.is_joined] = 0
    terms = list(evidence.task.terms.items())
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
    holder = next((token for token in spaced(text).split() if number in TEXT_IDS[token]), b"").decode()
    token = next((token for token in tokens_of(holder) if term in terms_of_token(token)), "")
    word = next(
        (word for word in (*words_of(token), term) if stem(word) == term and word in token.lower()), ""
    )
    return word or token


def _shares(ranking: Ranking, row: int) -> str:
    """How much of the row's lead over the average candidate each signal makes, or takes away."""
    leads = {
        name: ranking.weights[name] * (values[row] - values.mean()) for name, values in ranking.values.items()
    }
    total = sum(map(abs, leads.values())) or 1
    ranked = sorted(leads.items(), key=lambda item: -item[1])
    shares = [f"{name} {lead / total:+.0%}" for name, lead in ranked if abs(lead) >= _LEAST_SHARE * total]
    return ", ".join(shares) or "no signal sets it apart"
