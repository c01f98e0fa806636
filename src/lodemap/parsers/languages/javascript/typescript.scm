; What only the TypeScript grammars have. These patterns come before those of shared.scm.

(function_declaration name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(function_signature name: (_) @name return_type: (_)? @type) @definition.function @bodiless
(method_definition
  name: [(property_identifier) (private_property_identifier)] @name
  return_type: (_)? @type
  body: (_) @body) @definition.method
(abstract_method_signature name: (_) @name return_type: (_)? @type) @definition.method @bodiless
(class_body (method_signature name: (_) @name return_type: (_)? @type) @definition.method @bodiless)
(public_field_definition
  name: (_) @name
  value: [(arrow_function return_type: (_)? @type body: (_) @body)
          (function_expression return_type: (_)? @type body: (_) @body)]) @definition.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function return_type: (_)? @type body: (_) @body)
          (function_expression return_type: (_)? @type body: (_) @body)
          (generator_function body: (_) @body)]) @definition.function
(lexical_declaration
  "const"
  (variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @definition.constant)
(variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @definition.variable

(required_parameter
  [(accessibility_modifier) (override_modifier) "readonly"]
  pattern: (identifier) @name
  type: (_)? @type
  value: (_)? @value) @definition.field @promoted
(optional_parameter
  [(accessibility_modifier) (override_modifier) "readonly"]
  pattern: (identifier) @name
  type: (_)? @type) @definition.field @promoted

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body [name: (_) @name @definition.constant (enum_assignment name: (_) @name) @definition.constant])
(internal_module name: (_) @name body: (_) @body) @definition.module
(module name: [(identifier) @name (string (string_fragment) @name)] body: (_) @body) @definition.module

(interface_body (method_signature name: (_) @name return_type: (_)? @type) @definition.method @bodiless)
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.field)
(type_alias_declaration
  value: (object_type
    [(method_signature name: (_) @name return_type: (_)? @type) @definition.method @bodiless
     (property_signature name: (_) @name type: (_)? @type) @definition.field]))

(extends_clause value: (_) @extends)
(extends_type_clause type: (_) @extends)
(implements_clause (_) @implements)
(ambient_declaration "declare" @prefix)

(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import
(export_statement "=" @export (identifier) @value)

[(function_type) (constructor_type) (call_signature) (construct_signature) (method_signature)
 (index_signature)] @scope.function
(required_parameter pattern: (identifier) @parameter type: (_)? @type value: (_)? @value)
(optional_parameter pattern: (identifier) @parameter type: (_)? @type)
(required_parameter
  pattern: (object_pattern
    [(shorthand_property_identifier_pattern) @local @key.shorthand
     (object_assignment_pattern left: (shorthand_property_identifier_pattern) @local @key.shorthand)
     (pair_pattern key: (property_identifier) @key value: (identifier) @local)])
  type: (type_annotation [(type_identifier) (nested_type_identifier)] @whole @of))
(type_parameter name: (_) @parameter constraint: (constraint (_) @type)?)

(type_identifier) @reference
(nested_type_identifier module: (_) @receiver)
(nested_identifier object: (_) @receiver property: (_) @reference)
(object [(pair key: (property_identifier) @key) (shorthand_property_identifier) @key.shorthand]) @of
(array (object) @element) @of

; How the grammar reads `await f<T>(x)`.
(call_expression function: (await_expression) @call)
