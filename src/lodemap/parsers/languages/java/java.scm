; Definitions

(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(record_declaration name: (_) @name body: (_) @body) @definition.record
(object_creation_expression "new" @name @anonymous type: (_) @extends (class_body) @body) @definition.object
(method_declaration type: (_) @type name: (_) @name body: (_) @body) @definition.method
(method_declaration type: (_) @type name: (_) @name !body) @definition.method @bodiless
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
(constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(field_declaration (modifiers "static" "final") type: (_) @type declarator: (_ name: (_) @name)) @definition.constant
(field_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.field
; A compact source file has its fields at the top level.
(program
  (local_variable_declaration (modifiers "final") type: (_) @type declarator: (_ name: (_) @name)) @definition.constant)
(program (local_variable_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.field)
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.constant
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @definition.property))
(enum_constant name: (_) @name body: (_)? @body) @definition.variant

(superclass (_) @extends)
(super_interfaces (type_list (_) @implements))
(extends_interfaces (type_list (_) @extends))
[(annotation) (marker_annotation)] @decorator
[(line_comment) (block_comment)] @comment

; Imports

; A file depends on what it uses of its own package.
((package_declaration [(identifier) (scoped_identifier)] @package @module) @import (#set! member "*"))
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @wildcard) @import
(import_declaration (scoped_identifier) @module) @import

; Scopes and the names bound in them

[(lambda_expression) (static_initializer)] @scope.function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)
 (switch_rule)] @scope

(type_parameter (type_identifier) @parameter (type_bound . (_) @type)?)
(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter (variable_declarator name: (_) @parameter)) @type
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @iterable)
(resource type: (_) @type name: (_) @local value: (_) @value)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern . (_) @type (identifier) @local)
(record_pattern_component . (_) @type (identifier) @local)

; Uses

[(string_literal) (character_literal)] @ignore
(annotation name: (_) @of arguments: (_ (element_value_pair key: (_) @key)))
[(labeled_statement (identifier) @ignore) (break_statement (_) @ignore) (continue_statement (_) @ignore)]
(field_access
  object: [(method_invocation) (array_access) (parenthesized_expression) (object_creation_expression)] @receiver)
(method_invocation
  object: [(method_invocation) (array_access) (parenthesized_expression) (object_creation_expression)
           (string_literal)] @receiver)
(method_invocation object: (_) @receiver type_arguments: (_))
(annotation name: (_) @uncalled)
(record_pattern . (identifier) @uncalled)
(method_reference . (_) @receiver)
(object_creation_expression type: (generic_type . (_) @call))
