import re
from collections.abc import Iterator

from lodemap.parsers.language import Accessor, ImportClause, Language
from lodemap.parsers.literals import BACKTICK_STRING, HASH_COMMENT, HEREDOC, PERCENT_STRING

_RAILS = (
    *(Accessor(f"perform_{when}", "perform", ("method",)) for when in ("async", "in", "at", "later", "now")),
    *(
        Accessor(name, "*", ("property",), r"^(?:belongs_to|has_one)\b")
        for name in ("build_*", "create_*", "create_*!")
    ),
    Accessor("*?", "*", ("property",), r"^(?:class_)?attribute\b"),
)


def _split_require(statement: str) -> Iterator[ImportClause]:
    """A feature that is named from the file's own folder gets a leading `./`."""
    strings = [text for _, text in re.findall(r"""(["'])(.*?)\1""", statement)]
    feature = "/".join(strings[statement.startswith("autoload") and len(strings) > 1 :])
    feature = re.sub(r"^#\{(?:__dir__|File\.dirname\(__FILE__\))\}", "", feature)
    if not feature or "#{" in feature:
        return
    if re.search(r"require_relative|__dir__|__FILE__", statement):
        # To `expand_path`, the file itself is one more folder to step out of.
        is_from_file = re.search(r",\s*__FILE__", statement)
        feature = feature.removeprefix("../" if is_from_file else "/")
        feature = feature if feature.startswith(("./", "../")) else f"./{feature}"
    yield ImportClause(feature, "*")


LANGUAGES = (
    Language(
        "ruby",
        extensions=(
            ".rb",
            ".rake",
            ".gemspec",
            ".ru",
            ".rbw",
            ".rbi",
            ".jbuilder",
            ".builder",
            ".rabl",
            ".podspec",
            ".thor",
        ),
        file_names=(
            "Rakefile",
            "Gemfile",
            "Guardfile",
            "Podfile",
            "Vagrantfile",
            "Fastfile",
            "Capfile",
            "Brewfile",
            "Dangerfile",
        ),
        interpreters=("ruby", "jruby"),
        literals=(HASH_COMMENT, HEREDOC, BACKTICK_STRING, PERCENT_STRING),
        grammar=("tree_sitter_ruby", "language"),
        queries=("ruby/ruby.scm",),
        line_comment="#",
        indented_blocks=True,
        split_import=_split_require,
        rules="ruby",
        self_names=("self",),
        super_names=("super",),
        constructors=("initialize",),
        bare_members="always",
        locals_outlive_blocks=True,
        global_names=True,
        imports_files=True,
        open_types=True,
        transparent_calls=("dup", "clone", "freeze", "tap", "set", "with"),
        accessors=_RAILS,
        factories=("new",),
    ),
)
