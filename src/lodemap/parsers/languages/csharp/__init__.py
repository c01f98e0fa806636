from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS, RAW_STRINGS

LANGUAGES = (
    Language(
        "csharp",
        extensions=(".cs", ".csx", ".cake"),
        literals=(*C_COMMENTS, *RAW_STRINGS),
        grammar=("tree_sitter_c_sharp", "language"),
        queries=("csharp/csharp.scm",),
        self_names=("this",),
        super_names=("base",),
        bare_members="always",
        global_names=True,
        closed_scope=True,
        overloads=True,
        extension_methods=True,
        shared_imports="global",
        open_types=True,
        inferred_types=("var",),
        injectors=("GetService", "GetRequiredService", "Resolve", "For"),
        untyped=("dynamic",),
        transparent_types=("Task", "ValueTask", "Nullable"),
        transparent_calls=("ConfigureAwait", "Where", "OrderBy", "ToList", "ToArray", "Values"),
        element_calls=(
            "First",
            "FirstOrDefault",
            "Last",
            "Single",
            "SingleOrDefault",
            "Peek",
            "Pop",
            "Dequeue",
        ),
        element_callbacks=("Select", "SelectMany", "Where", "Any", "All", "ForEach", "OrderBy", "First"),
    ),
)
