"""Reading a task: its words and their weights, the code that it names, and the kind of answer it wants."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lodemap.context_builder.query.logs import as_read
from lodemap.context_builder.query.sections import FILLER, Zones, split_zones, wanted_roles
from lodemap.index.analysis.terms import stem, terms_of, terms_of_token, tokens_of, words_of
from lodemap.index.search.qualified_names import split_qualified
from lodemap.workspace.file_roles import Role

MAX_TERMS = 90
_MAX_NAMES = 50
_MAX_MODULES = 15
_JOINED_WORDS = 20
_QUESTION_TERMS, _REPORT_TERMS = 10, 24
_IN_TITLE, _IN_BACKTICKS, _IN_TRACE = 1.2, 1.4, 0.75
PART_OF_NAME, _WHOLE_NAME = 0.75, 0.45
_BACKTICKS = re.compile(r"`([^`\n]{1,200})`")
_FRAME = re.compile(r'(?m)^(?:.*", +\d+, in .*\n.*|[ \t]{0,20}at .*)')
_NAME = re.compile(r"((?:[^\W\d]|\$)[\w$]*(?:(?:\.|::|->|#)[^\W\d][\w$]*)*)([(`]?)")


@dataclass(slots=True)
class Term:
    """How often a search term stands in each part of the task."""

    word: str
    """As the task spells it."""
    title: int = 0
    prose: int = 0
    code: int = 0
    emphasis: float = 1.0
    """More for a word in backticks; less for one of an identifier's several terms, or in a stack trace."""
    is_joined: bool = False
    """Made of two neighbouring words, as `realip` is of "real IP"."""
    is_fragment: bool = False
    """The start or the end of a word of the title, as `auth` is of "authentication"."""

    @property
    def weight(self) -> float:
        count = 3 * self.title + self.prose + 0.5 * self.code + 0.5 * self.is_joined
        return self.emphasis * math.log1p(count)


@dataclass(frozen=True, slots=True)
class Task:
    text: str
    terms: dict[str, Term]
    names: dict[str, float]
    """What may be the name of a symbol, plain or as `Owner.name`, and how surely."""
    modules: list[list[str]]
    """What may be the end of a module's dotted path."""
    symbol: str
    """The whole task, if it is nothing but a name, plain or qualified."""
    roles: dict[Role, float]
    """How clearly it asks for tests, docs or data. At 0.5 they rank as source does."""
    brevity: float
    """From 0 for a report to 1 for a short question."""

    @property
    def preferred_roles(self) -> list[Role]:
        return [Role.SOURCE, Role.DATA, *(role for role, clarity in self.roles.items() if clarity >= 0.5)]


def read_task(text: str) -> Task:
    text = as_read(text)
    zones = split_zones(text)
    terms = _terms(zones, FILLER) or _terms(Zones(text, "", ""), frozenset())
    brevity = min(1.0, max(0.0, (_REPORT_TERMS - len(terms)) / (_REPORT_TERMS - _QUESTION_TERMS)))
    terms = dict(sorted(terms.items(), key=lambda item: -item[1].weight)[:MAX_TERMS])
    for term, variant in _variants(zones):
        terms.setdefault(term, variant)
    names, modules = _names(zones)
    symbol = text.strip("`").removesuffix("()")
    if _NAME.fullmatch(symbol):
        names[split_qualified(symbol)[-1]] = 1.0
    else:
        symbol = ""
    return Task(text, terms, names, modules, symbol, wanted_roles(zones.title, brevity), brevity)


def _terms(zones: Zones, filler: frozenset[str]) -> dict[str, Term]:
    terms: dict[str, Term] = {}
    title, prose, code = (Counter(tokens_of(zone)) for zone in zones)
    for token in title | prose | code:
        if token.lower() in filler or (filler and token.isdigit() and token not in title):
            continue
        found = terms_of_token(token)
        # An identifier in the midst of prose was put there on purpose.
        emphasis = 2 if len(found) > 1 else 1
        for key in found:
            share = 1 if len(found) == 1 else _WHOLE_NAME if key == found[-1] else PART_OF_NAME
            term = terms.get(key) or terms.setdefault(key, Term(token, emphasis=share))
            term.title += title[token]
            term.prose += prose[token] * emphasis
            term.code += code[token]
    marked = (
        (zones.title, _IN_TITLE),
        (" ".join(_BACKTICKS.findall("\n".join(zones))), _IN_BACKTICKS),
        (" ".join(_FRAME.findall(zones.code)), _IN_TRACE),
    )
    for text, factor in marked:
        for key in terms.keys() & terms_of(text):
            terms[key].emphasis *= factor
    return terms


def _variants(zones: Zones) -> Iterator[tuple[str, Term]]:
    """Code joins and shortens the words that people write apart and in full."""
    title = [word for token in tokens_of(zones.title) for word in words_of(token)][:_JOINED_WORDS]
    for pair in pairwise(title + tokens_of(zones.prose[:400].lower())[:_JOINED_WORDS]):
        if FILLER.isdisjoint(pair):
            yield stem("".join(pair)), Term(" ".join(pair), is_joined=True)
    for word in title:
        if word not in FILLER and word.isascii():
            starts = [word[:length] for length in range(3, min(7, len(word) - 1))]
            ends = [word[at:] for at in range(2, min(8, len(word) - 3))]
            yield from ((stem(fragment), Term(word, is_fragment=True)) for fragment in starts + ends)


def _names(zones: Zones) -> tuple[dict[str, float], list[list[str]]]:
    names: dict[str, float] = {}
    modules: dict[tuple[str, ...], None] = {}
    for zone, as_code, as_word in ((zones.title, 1.0, 0.6), (zones.prose, 0.8, 0.2), (zones.code, 0.6, 0.2)):
        for written, follower in dict.fromkeys(_NAME.findall(zone)):
            parts = split_qualified(written)
            is_code = follower or len(parts) > 1 or "_" in written or not written[1:].islower()
            if is_code or (len(written) > 2 and written.lower() not in FILLER):
                for name in (*parts, *map(".".join, pairwise(parts))):
                    names[name] = max(names.get(name, 0), as_code if is_code else as_word)
            modules.update({tuple(parts[max(0, end - 3) : end]): None for end in range(2, len(parts) + 1)})
    surest = sorted(names.items(), key=lambda item: -item[1])[:_MAX_NAMES]
    return dict(surest), [list(parts) for parts in modules][:_MAX_MODULES]
