"""Find the sentences in which a README says what its project is."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.languages.ecosystems import Fact, Manifest, Topic

if TYPE_CHECKING:
    import html
else:
    html = lazy.module("html")

_HEAD = 12_000
_PARAGRAPHS = 3
_LEAST_WORDS = 4
_NOT_PROSE = (
    r"(?s:<!--.*?(?:-->|\Z))|^(?s:(```|~~~).*?(?:^\1|\Z))|(?s:<h1\b.*?(?:</h1>|\Z))|\A---\n(?s:.*?)\n---$"
    r"|^[^\n]++\n(?:={3,}+|-{3,}+|~{3,}+)[ \t]*+$|^#++ [^\n]*+|^\[[^\]\n]++\]: [^\n]*+"
    r"|^> \[![^\n]*+(?:\n>[^\n]*+)*+"
)
"""Comments, code, titles, front matter, the targets of links, and alerts."""
_LATER_SECTION = (
    r"(?im)^#{2,3} \W*+(?:install|usage|getting started|how to|quick ?start|licen[cs]e|contribut)"
)
_IMAGE = r"!\[[^\][]*+\](?:\([^()]*+\)|\[[^\][]*+\])?|\|[\w -]++\|_?"
_LINK = r"\[([^\][]*+)\](?:\([^()]*+\)|\[[^\][]*+\])|<a\b[^<>]*+>([^<]*+)</a>|`([^`<]*+)<[^<>]*+>`_++"
_OTHER_BLOCK = r"[-*+|] |\d+\. |\.\. |:\w|\[!|(?i:note|warning|important|copyright|translations?)\b"
_DEFINITION = r"(?:\S+ ){1,6}(?:is|are) (?:an?|the|one) "
_NOTICE = (
    r"(?i)https?://|:$|^(?:we|i|if|you|see|for|to|please|check|join|looking|try)\b|sponsor|donat|\bplease\b"
)


def read_readme(manifest: Manifest) -> Iterator[Fact]:
    """A definition in the first two paragraphs, or else the first paragraph that is not a notice."""
    opening = re.split(_LATER_SECTION, manifest.text[:_HEAD], maxsplit=1)[0]
    text = re.sub(_NOT_PROSE, "\n", opening, flags=re.M)
    blocks = re.split(r"\n[ \t>]*\n|</?(?:p|div|h\d|table|ul)\b[^<>]*+>|<br ?/?>\s*+(?=<a\b|<br|\[)", text)
    paragraphs = list(filter(None, map(_prose, blocks[:80])))[:_PARAGRAPHS]
    plain = [each for each in paragraphs if not re.search(_NOTICE, each.partition(". ")[0])]
    definitions = [each for each in plain[:2] if _defines(each, manifest.text[:_HEAD])]
    titles = [
        _plain(re.sub(_LINK, r"\1\2\3", each)) for each in re.findall(r"\A# ([^\n!]*+)$", opening, re.M)
    ]
    for paragraph in (definitions or plain or paragraphs or [each for each in titles if " " in each])[:1]:
        yield Fact(Topic.ABOUT, paragraph, weight=0.9)


def _defines(paragraph: str, readme: str) -> bool:
    """Whether a paragraph says what something is, and that thing is named near the top, as in the title."""
    subject = paragraph.partition(" ")[0].lower()
    return bool(re.match(_DEFINITION, paragraph)) and (subject == "this" or subject in readme[:400].lower())


def _prose(block: str) -> str:
    """A paragraph without its markup; nothing for a list, a notice, or a row of links or badges."""
    block = re.sub(_IMAGE, "", re.sub(r"(?m)^> ?#*|<br ?/?>", " ", block)).strip()
    unlinked = _plain(re.sub(_LINK, "", block))
    plain = _plain(re.sub(_LINK, r"\1\2\3", block))
    words = len(re.findall(r"[A-Za-z]{2,}|[^\W\x00-\x7f]{2}", unlinked))
    is_prose = words >= _LEAST_WORDS and len(unlinked) > len(plain) / 3
    return plain if is_prose and not re.match(_OTHER_BLOCK, plain) else ""


def _plain(text: str) -> str:
    bare = re.sub(
        r"<[^<>]*+>|`|(?<!\*)\*\*(?!\*)|(?<!\S)[*_]{1,2}(?=\w)|(?<=[\w.!])[*_]{1,2}(?!\S)", "", text
    )
    return " ".join((html.unescape(bare) if "&" in bare else bare).split())
