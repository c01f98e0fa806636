"""A report reads the same in any issue form, and loses none of its own words."""

import pytest

from lodemap.context_builder.query.parse import read_task

TITLE, SYMPTOM = "Refunds vanish", "The ledger drops a refund after midnight."
MACHINE = "- OS: Fedora\n- Browser: Firefox\nnode 20.1.0"


def words(text):
    return {key for key, term in read_task(text).terms.items() if not term.is_joined and not term.is_fragment}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("heading", ["### {}", "**{}**", "__{}__", "**{}:**"])
def test_a_form_adds_no_word(heading, newline):
    lines = [
        TITLE,
        "<!-- Read the contributing guide first. -->",
        "- [x] I searched the tracker for duplicates",
        heading.format("Describe the Bug"),
        SYMPTOM,
        heading.format("Screenshots"),
        '![image](https://example.org/1.png) <img width="80" src="https://example.org/2.png">',
        heading.format("Additional context"),
        "_No response_",
        heading.format("Environment"),
        *MACHINE.split("\n"),
    ]
    assert words(newline.join(lines)) == words(f"{TITLE}\n{SYMPTOM}")


@pytest.mark.parametrize(
    "body",
    [
        "## Problem with the ledger",
        "- [x] Rewrite the ledger",
        "### Version\n2.1\n\nKeyError: ledger",
        "# System\ntotal = ledger.sum()",
        "### Environment\n- OS: Fedora\n### Notes\nThe ledger",
        "```\n# Environment\nledger\n```",
    ],
)
def test_the_reporters_own_words_stay(body):
    assert "ledger" in words(f"{TITLE}\n{body}")


@pytest.mark.parametrize(
    "text",
    [
        "### Describe the bug\n\nThe ledger is empty",
        "```\nshop.run()\n```\nThe ledger is empty",
        'Traceback (most recent call last):\n File "/site-packages/shop.py", line 2, in f\nKeyError: ledger',
    ],
)
def test_a_report_without_a_title_gets_its_first_prose_as_one(text):
    terms = read_task(text).terms
    assert terms["ledger"].title == 1
    assert not any(
        term.title for key, term in terms.items() if key in ("shop", "run", "traceback", "describ")
    )
    assert not {"site", "packag", "line", "file"} & terms.keys()
