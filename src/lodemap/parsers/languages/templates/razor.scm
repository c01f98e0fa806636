; The class that razor.py puts around a `@code` block has no name in the source, so it is no symbol.
((class_declaration name: (identifier) @local) (#eq? @local "__"))
