; Definitions. A name lies under one declarator for each `*`, `&`, `[]` or `=`, hence the nested wildcards.

(preproc_def name: (_) @name) @definition.macro @global
(preproc_function_def name: (_) @name) @definition.macro @global

(function_definition
  type: (_) @type
  declarator: [(function_declarator declarator: [(identifier) @name (parenthesized_declarator (identifier) @name)])
               (pointer_declarator
                 declarator: [(function_declarator declarator: (identifier) @name)
                              (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))])]
  body: (_) @body) @definition.function
; `SYSCALL_DEFINE1(close, ...) { ... }` is `SYSCALL_DEFINE1.close`: the macro makes up the real name.
((function_definition
   type: (type_identifier) @owner
   declarator: (parenthesized_declarator (identifier) @name)
   body: (_) @body) @definition.function
  (#match? @owner "^[A-Z][A-Z0-9_]+$"))

(struct_specifier name: (type_identifier) @name body: (_) @body) @definition.struct
(union_specifier name: (type_identifier) @name body: (_) @body) @definition.union
(enum_specifier name: (type_identifier) @name body: (_) @body) @definition.enum
(enumerator name: (_) @name) @definition.constant
; What is declared along with a named type does not enclose that type.
(type_definition "typedef" @prefix type: (_ name: (_) @type body: (_)) declarator: (type_identifier) @name @definition.type)
(type_definition type: (_ name: (_) @type body: (_)) declarator: (_ (type_identifier) @name) @definition.type)
(declaration
  type: (_ name: (_) @type body: (_))
  declarator: [(identifier) @name (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])] @definition.variable)
((type_definition type: (_ name: (_) @_tag) declarator: (type_identifier) @name) @definition.declaration
  (#eq? @_tag @name))
(type_definition type: (struct_specifier !name body: (_) @body) . declarator: (type_identifier) @name) @definition.struct
(type_definition type: (union_specifier !name body: (_) @body) . declarator: (type_identifier) @name) @definition.union
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (type_identifier) @name) @definition.enum
(type_definition
  type: (_) @type
  declarator: [(type_identifier) @name (primitive_type) @name
               (_ declarator: [(type_identifier) @name
                               (_ (type_identifier) @name)
                               (_ (_ (type_identifier) @name))
                               (_ (_ (_ declarator: (type_identifier) @name)))])]) @definition.type

(field_declaration
  type: (_) @type
  declarator: [(field_identifier) @name
               (_ declarator: [(field_identifier) @name
                               (_ (field_identifier) @name)
                               (_ (_ (field_identifier) @name))
                               (_ (_ (_ (field_identifier) @name)))])]) @definition.field

(declaration
  type: (_) @type
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator
                 declarator: [(function_declarator declarator: (identifier) @name)
                              (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))])])
  @definition.declaration @bodiless
(declaration
  (storage_class_specifier "extern")
  type: (_) @type
  declarator: [(identifier) @name
               (pointer_declarator declarator: [(identifier) @name (_ declarator: (identifier) @name)])
               (array_declarator declarator: (identifier) @name)]) @definition.declaration
(declaration
  type: (_) @type
  declarator: [(identifier) @name
               (_ declarator: [(identifier) @name
                               (parenthesized_declarator (_ declarator: (identifier) @name))
                               (_ declarator: [(identifier) @name
                                               (parenthesized_declarator (_ declarator: (identifier) @name))
                                               (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])])])])
  @definition.variable

(comment) @comment

; Imports. `<a.h>` keeps its brackets, which change where it is looked for.

((preproc_include path: [(string_literal) (system_lib_string)] @module) @import (#set! member "*"))

; Scopes and the names bound in them

[(compound_statement) (for_statement)] @scope
(function_declarator declarator: (parenthesized_declarator (pointer_declarator)) parameters: (_) @scope)
(parameter_declaration
  type: (_) @type
  declarator: [(identifier) @parameter
               (_ declarator: [(identifier) @parameter
                               (parenthesized_declarator (_ declarator: (identifier) @parameter))
                               (_ declarator: (identifier) @parameter)])])

; Fields that a designated initialiser sets

(declaration
  type: [(type_identifier) @of (struct_specifier name: (_) @of)]
  declarator: (init_declarator
                value: (initializer_list
                         [(initializer_pair . (field_designator (_) @key))
                          (initializer_list (initializer_pair . (field_designator (_) @key)))])))
(compound_literal_expression
  type: (type_descriptor type: [(type_identifier) @of (struct_specifier name: (_) @of)])
  value: (initializer_list (initializer_pair . (field_designator (_) @key))))
