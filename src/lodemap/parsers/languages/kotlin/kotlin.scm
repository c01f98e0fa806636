; Definitions.

(class_declaration "interface" name: (_) @name (class_body)? @body) @definition.interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name (enum_class_body)? @body) @definition.enum
(class_declaration name: (_) @name (enum_class_body (enum_entry)) @body) @definition.enum
(class_declaration name: (_) @name [(class_body) (enum_class_body)] @body) @definition.class
(class_declaration name: (_) @name) @definition.class @bodiless
(object_declaration name: (_) @name (class_body)? @body) @definition.object
(companion_object name: (_) @name (class_body)? @body) @definition.companion
(companion_object "companion" @name !name (class_body)? @body) @definition.companion
(object_literal "object" @name @anonymous (class_body) @body) @definition.object
(function_declaration
  name: (_) @name
  (function_value_parameters)
  [(user_type) (nullable_type) (function_type)]? @type
  (function_body) @body) @definition.function
(function_declaration
  name: (_) @name
  (function_value_parameters)
  [(user_type) (nullable_type) (function_type)]? @type) @definition.function @bodiless
(secondary_constructor "constructor" @name (block)? @body) @definition.constructor
(property_declaration
  (modifiers (property_modifier))
  (variable_declaration . (identifier) @name)) @definition.constant
(property_declaration (variable_declaration . (identifier) @name . (_) @type)) @definition.property
(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @value) @definition.property
(property_declaration
  (variable_declaration . (identifier) @name)
  (property_delegate
    (call_expression . (identifier) @_lazy (annotated_lambda (lambda_literal (_) @value .))))
  (#eq? @_lazy "lazy")) @definition.property
(property_declaration (variable_declaration . (identifier) @name)) @definition.property
(class_parameter ["val" "var"] . (identifier) @name . (_) @type) @definition.property
(enum_entry (identifier) @name (class_body)? @body) @definition.variant
(type_alias type: (_) @name "=" . (_) @value) @definition.type

(delegation_specifier (constructor_invocation (user_type) @extends))
(delegation_specifier [(user_type) @implements (explicit_delegation . (user_type) @implements)])
(function_declaration [(user_type) (nullable_type)] @subject . "." . name: (_))
(property_declaration [(user_type) (nullable_type)] @subject . "." . (variable_declaration))
(function_body "=" . (_) @result)
(annotation) @decorator
; What repairs.py makes of an annotation at the top level.
((source_file [(unary_expression) (call_expression) (navigation_expression)] @decorator) (#match? @decorator "^!"))
(source_file (annotated_expression) @decorator)
[(line_comment) (block_comment)] @comment

; Imports

; A file depends on what it uses of its own package.
((package_header (qualified_identifier) @package @module) @import (#set! member "*"))
(import (qualified_identifier)) @import

; Scopes and the names bound in them

[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope.function
[(block) (for_statement) (catch_block) (when_expression) (function_type)] @scope

(type_parameter (identifier) @parameter (user_type)? @type)
(parameter . (identifier) @parameter . (_) @type)
(class_parameter (identifier) @parameter . ":" . (_) @type)
(setter (identifier) @parameter)
; What repairs.py makes of context parameters.
((constructor_invocation
   (user_type (identifier) @ignore)
   (value_arguments (value_argument . (identifier) @parameter . "=" . (_) @type)))
  (#eq? @ignore "ontext"))
(lambda_parameters (variable_declaration . (identifier) @parameter (_)? @type))
(catch_block (identifier) @local (user_type) @type)
(for_statement (variable_declaration . (identifier) @local (_)? @type) "in" . (_) @iterable)
(when_subject (variable_declaration . (identifier) @local) "=" . (_) @value)
(multi_variable_declaration (variable_declaration . (identifier) @local (_)? @type))

; Uses

(identifier) @reference
(value_argument . (identifier) @ignore . "=")
(navigation_expression . (_) @receiver)
(user_type (identifier) @receiver . ".")
(call_expression . [(identifier) (navigation_expression)] @call)
(constructor_invocation (user_type (identifier) @call))
(infix_expression . (_) @receiver . (identifier) @call)
((call_expression
   . (identifier) @of
   (value_arguments (value_argument . (identifier) @key . "=")))
  (#match? @of "^[A-Z]"))
((call_expression
   . (navigation_expression . (_) @of (identifier) @_method .)
   (value_arguments (value_argument . (identifier) @key . "=")))
  (#eq? @_method "copy"))
