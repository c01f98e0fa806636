; The grammar has no node for a whole type or for a chain such as `a.b(c)`, so these are captured in parts.

; Definitions

(class_definition name: (_) @name body: (_) @body) @definition.class
(mixin_application_class (identifier) @name) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(extension_declaration name: (_) @name "on" . (_) @subject body: (_) @body) @definition.class
(extension_declaration !name "on" . (_) @owner) @extension
(extension_type_declaration name: (_) @name body: (_) @body) @definition.class
(representation_declaration type: (type_identifier) @type name: (_) @name) @definition.field
(type_alias (type_identifier) @name . "=" . (type_identifier) @value) @definition.type
(type_alias (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @definition.type

; A function's body is the node after its signature.
(program
  [(function_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name)
   (setter_signature name: (_) @name)] @definition.function
  . (function_body) @body @rest)
(program
  (getter_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name) @definition.property
  . (function_body) @body @rest)
(lambda_expression
  (function_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name)
  (function_body) @body) @definition.function
((method_signature
   [(function_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name)
    (setter_signature name: (_) @name)
    (operator_signature (binary_operator) @name)]) @definition.method
  . (function_body) @body @rest)
((method_signature (getter_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name))
  @definition.property
  . (function_body) @body @rest)
((method_signature
   [(constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
  . (function_body) @body @rest)
(declaration
  [(function_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name)
   (setter_signature name: (_) @name)]) @definition.method @bodiless
(declaration (getter_signature (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @name))
  @definition.property @bodiless
(declaration
  [(constructor_signature (identifier) @name . (formal_parameter_list))
   (constant_constructor_signature (identifier) @name . (formal_parameter_list))
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))])
  @definition.constructor @bodiless

(declaration
  (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type
  (initialized_identifier_list (initialized_identifier . (identifier) @name (_)* @value))) @definition.field
(declaration
  (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type
  (static_final_declaration_list (static_final_declaration . (identifier) @name (_)* @value))) @definition.constant
(program
  (type_identifier) @type . (type_arguments)? @type . (nullable_type)? .
  [(initialized_identifier_list (initialized_identifier . (identifier) @name) @definition.variable)
   (static_final_declaration_list (static_final_declaration . (identifier) @name) @definition.constant)])
(program (initialized_identifier_list (initialized_identifier . (identifier) @name (_)* @value) @definition.variable))
(program
  (static_final_declaration_list (static_final_declaration . (identifier) @name (_)* @value) @definition.constant))

(superclass (type_identifier) @extends)
(mixin_declaration (type_identifier) @extends)
[(mixins (type_identifier) @implements) (interfaces (type_identifier) @implements)]
(program [(const_builtin) (final_builtin) (inferred_type) (type_identifier)] @prefix)
(annotation) @decorator
[(comment) (documentation_comment)] @comment

; Imports. A library passes on the names of its parts.

[(library_import) (part_of_directive)] @import
[(library_export) (part_directive)] @import.export

; Scopes and the names bound in them

(function_expression) @scope.function
[(function_body) (block) (for_statement) (for_element) (try_statement) (if_statement) (if_element)
 (switch_statement_case) (switch_expression_case)] @scope
(formal_parameter (formal_parameter_list) @scope)
(type_parameter . (type_identifier) @parameter (type_bound (type_identifier) @type)?)
(formal_parameter (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type (identifier) @parameter)
(initialized_variable_definition
  [(final_builtin) (inferred_type)] . name: (_) @local . (identifier) @value . (selector)* @value . (cascade_section))
(initialized_variable_definition
  (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @local value: (_)* @value)
(initialized_variable_definition (initialized_identifier . (identifier) @local (_)* @value))
(for_loop_parts (type_identifier)? @type (type_identifier)? @type (type_arguments)? @type name: (_) @local value: (_)+ @iterable)
(try_statement (type_identifier) @type . (catch_clause (catch_parameters . (identifier) @local)))
(catch_parameters (identifier) @local)
(variable_pattern (type_identifier)? @type (identifier) @local)
(pattern_variable_declaration (_ (constant_pattern (identifier) @local)))

; Uses

[(identifier) (type_identifier) (identifier_dollar_escaped)] @reference
(label (identifier) @ignore)
(typed_identifier (identifier) @ignore)
(dotted_identifier_list (identifier) @ignore)
(object_pattern (type_identifier) @of (identifier) @key)
[(constructor_signature . (identifier) @ignore . ".")
 (constant_constructor_signature . (identifier) @ignore . ".")
 (factory_constructor_signature . (identifier) @ignore . ".")]
([(identifier) (type_identifier) (this) (super)] @receiver . ".")
([(identifier) (selector) (this) (super) (unconditional_assignable_selector) (parenthesized_expression)
  (new_expression) (const_object_expression) (string_literal) (list_literal) (set_or_map_literal)
  (decimal_integer_literal) (decimal_floating_point_literal) (record_literal)] @receiver
  . (comment)*
  . [(selector) (unconditional_assignable_selector) (conditional_assignable_selector)])
([(identifier) (selector) (unconditional_assignable_selector) (cascade_selector)] @call
  . [(selector (argument_part)) (argument_part)])
([(identifier) (type_identifier)] @call . (type_arguments)? . (arguments))
; The grammar reads `f<T>(x)` as two comparisons.
(relational_expression
  (relational_expression [(identifier) (selector) (unary_expression)] @call . (relational_operator "<")) @receiver
  . (relational_operator ">") @receiver
  . [(parenthesized_expression) (record_literal)])
; A named argument of a constructor sets the field of that name.
((identifier) @of . (selector (argument_part (arguments (named_argument (label (identifier) @key)))))
  (#match? @of "^_?[A-Z]"))
(const_object_expression (type_identifier) @of . (arguments (named_argument (label (identifier) @key))))
; Each section of a cascade, `a..b()..c()`, is a member of `a`. With the two dots as its type, it is unknown.
(_ (identifier) @of . (selector)* @of . (cascade_section) (cascade_section (cascade_selector (identifier) @key.member)))
((identifier) @of . (selector)* @of . (cascade_section (cascade_selector (identifier) @key.member)))
(cascade_section [".." "?.."] @of (cascade_selector (identifier) @key.member))
