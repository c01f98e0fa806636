from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

LANGUAGES = (
    Language(
        "swift",
        extensions=(".swift", ".swiftinterface"),
        literals=C_COMMENTS,
        grammar=("tree_sitter_swift", "language"),
        queries=("swift/swift.scm",),
        rules="swift",
        self_names=("self", "Self"),
        super_names=("super",),
        constructors=("init",),
        bare_members="always",
        open_types=True,
        overloads=True,
        argument_labels=True,
        hides_inherited=True,
        trailing_blocks=True,
        implicit_parameter="$0",
        extension_blocks=True,
        untyped=("Any", "AnyObject"),
        element_calls=("removeFirst", "removeLast", "popLast", "randomElement"),
        element_callbacks=("map", "compactMap", "flatMap", "filter", "forEach", "first", "contains"),
        transparent_calls=("filter", "sorted", "reversed"),
        transparent_types=("Optional",),
    ),
)
