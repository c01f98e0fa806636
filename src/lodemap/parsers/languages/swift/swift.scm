; Definitions

(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.protocol
(function_declaration "func" . _ @name "->" . (_) @type body: (_) @body) @definition.function
(function_declaration "func" . _ @name body: (_) @body) @definition.function
(protocol_function_declaration "func" . _ @name "->" . (_) @type) @definition.method @bodiless
(protocol_function_declaration "func" . _ @name) @definition.method @bodiless
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method
(typealias_declaration "typealias" . (type_identifier) @name "=" . (_) @value) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name ":" . (_) @type) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
(enum_entry name: (simple_identifier) @name) @definition.constant
(protocol_property_declaration name: (pattern (simple_identifier) @name) (type_annotation) @type) @definition.property
; `@Environment(Theme.self) var theme` states its type in the wrapper.
((property_declaration
   (modifiers (attribute (user_type) @_wrapper (navigation_expression target: (simple_identifier) @type)))
   name: (pattern (simple_identifier) @name) .) @definition.variable
  (#eq? @_wrapper "Environment"))
(property_declaration
  name: (pattern (simple_identifier) @name)
  (type_annotation)? @type
  computed_value: (_) @body) @definition.property
(property_declaration
  name: (pattern (simple_identifier) @name)
  (type_annotation)? @type
  value: (_)? @value) @definition.variable

(inheritance_specifier inherits_from: (_) @extends)
(modifiers (attribute) @decorator)
[(comment) (multiline_comment)] @comment

; Imports

(import_declaration (identifier) @module) @import

; Scopes and the names bound in them

[(lambda_literal) (computed_property) (willset_didset_block)] @scope.function
[(statements) (for_statement) (if_statement) (while_statement) (switch_entry) (catch_block)] @scope
(type_parameter . (type_identifier) @parameter (user_type)? @type)
(parameter (simple_identifier) @parameter . ":" (_) @type . "..." @type)
(parameter (simple_identifier) @parameter . ":" (_) @type .)
(parameter external_name: (_) @ignore)
(lambda_parameter (simple_identifier) @parameter . ":" (_) @type .)
(lambda_parameter name: (simple_identifier) @parameter)
(capture_list_item name: (simple_identifier) @local value: (_) @value)
(for_statement item: (pattern bound_identifier: (_) @local) collection: (_) @iterable)
(pattern (pattern bound_identifier: (_) @local) . "as" . (_) @type)
(pattern bound_identifier: (_) @local)
((pattern (pattern (simple_identifier) @local) @_whole) (#eq? @local @_whole))
; `if let x {` binds nothing here, so that `x` keeps the type of the outer one and is a use of it.
(if_statement bound_identifier: (_) @local . [(type_annotation) @type ("=" . (_) @value)])
(guard_statement bound_identifier: (_) @local . [(type_annotation) @type ("=" . (_) @value)])
(while_statement bound_identifier: (_) @local . [(type_annotation) @type ("=" . (_) @value)])

; Uses

[(simple_identifier) (type_identifier)] @reference
(value_argument_label (simple_identifier) @ignore)
(enum_type_parameters (simple_identifier) @ignore)
(tuple_type_item (simple_identifier) @ignore)
(tuple_expression (simple_identifier) @ignore . ":")
(call_suffix (simple_identifier) @ignore)
((call_expression
   . (simple_identifier) @of
   (call_suffix (value_arguments (value_argument name: (value_argument_label (simple_identifier) @key)))))
  (#match? @of "^[A-Z]"))
(control_transfer_statement result: (_) @result)
(navigation_expression target: (_) @receiver)
(user_type (type_identifier) @receiver . ".")
; `.open` is a member of the type that is expected there. With the dot itself as its type, the resolver looks for one.
(switch_statement
  expr: (_) @of
  (switch_entry (switch_pattern (pattern "." . (simple_identifier) @key.member))))
(assignment
  target: (_) @of
  result: [(prefix_expression "." . (simple_identifier) @key.member)
           (call_expression . (prefix_expression "." . (simple_identifier) @key.member))])
(equality_expression lhs: (_) @of rhs: (prefix_expression "." . (simple_identifier) @key.member))
(property_declaration
  (type_annotation (_) @of)
  value: [(prefix_expression "." . (simple_identifier) @key.member)
          (call_expression . (prefix_expression "." . (simple_identifier) @key.member))])
((prefix_expression "." @of . (simple_identifier) @key.member) (#not-eq? @key.member "init"))
((prefix_expression "." . (simple_identifier) @ignore) (#eq? @ignore "init"))
(prefix_expression "." @receiver . [(navigation_expression) (call_expression)])
(pattern (pattern "." @receiver))
(if_statement "." @receiver)
(guard_statement "." @receiver)
(catch_block (pattern "." @receiver))
; The grammar reads `a + b()` as a call of `a + b`, so any expression may end in the called name.
(call_expression . (_) @call . (call_suffix . [(value_arguments "(") (lambda_literal)]))
(constructor_expression (user_type (type_identifier) @call . (type_arguments)? .))
