from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "swift",
        extensions=(".swift", ".swiftinterface"),
        grammar=("tree_sitter_swift", "language"),
        queries=("swift/swift.scm",),
        self_names=("self", "Self"),
        super_names=("super",),
        constructors=("init",),
        bare_members="always",
        open_types=True,
        overloads=True,
    ),
)
