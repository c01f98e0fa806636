"""The arguments and flags that several commands take."""

from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Limit = Annotated[int, Option("--limit", "-n", min=0, metavar="N", help="List at most N; 0 lists all.")]
OptionalLimit = Annotated[
    int | None, Option("--limit", "-n", min=0, metavar="N", help="List at most N; 0 lists all.")
]
Depth = Annotated[int, Option("--depth", min=1, metavar="N", help="Follow links N steps.")]
Semantic = Annotated[bool, Option("--semantic", help="Match by meaning too; needs the semantic extra.")]
Embedder = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Match by meaning with local, openai, ollama or gemini; add a model as in ollama:all-minilm.",
    ),
]
Paths = Annotated[
    list[str] | None, Option("--path", metavar="PATH", help="Only this file, folder or glob; repeatable.")
]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="PATH", help="Not this file, folder or glob; repeatable.")
]
Languages = Annotated[
    list[str] | None, Option("--lang", metavar="NAME", help="Only this language; repeatable.")
]
File = Annotated[str, Argument(metavar="PATH", help="A file, from the root.")]
Target = Annotated[
    str, Argument(metavar="TARGET", help="A name, Class.method, path:name, path:line, a path or a route.")
]
