(function_declaration name: (_) @name body: (_)? @body) @definition.function
(test_declaration [(string) (identifier)] @name (block) @body) @definition.function
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)]) @definition.enum
(variable_declaration . (identifier) @name (union_declaration)) @definition.union
(variable_declaration . (identifier) @name [(struct_declaration) (opaque_declaration)]) @definition.struct
((variable_declaration "const" . (identifier) @name) @definition.constant
  (#not-match? @definition.constant "^(pub )?const \\w+ = @import\\("))
(variable_declaration "var" . (identifier) @name) @definition.variable
(enum_declaration (container_field name: (_) @name) @definition.constant)
(container_field name: (_) @name) @definition.field

(comment) @comment
