; Definitions

(class_definition name: (_) @name body: (_)? @body) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.trait
(object_definition name: (_) @name body: (_)? @body) @definition.object
(package_object name: (_) @name body: (_)? @body) @definition.module
(package_clause name: (_) @name body: (_) @body) @definition.namespace
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @extension
(instance_expression "new" @name @anonymous (template_body) @body) @definition.class
(enum_definition name: (_) @name body: (_)? @body) @definition.enum
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class
(function_definition name: (_) @name return_type: (_)? @type "="? @body) @definition.function
(function_declaration name: (_) @name return_type: (_)? @type) @definition.function @bodiless
(type_definition name: (_) @name type: (_)? @value) @definition.type
(given_definition name: (_) @name return_type: [(type_identifier) (generic_type)]? @type) @definition.variable
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(val_definition pattern: [(tuple_pattern (identifier) @name) (identifiers (identifier) @name)]) @definition.variable
(val_declaration name: (_) @name type: (_) @type) @definition.variable
(var_declaration name: (_) @name type: (_) @type) @definition.variable
((class_definition
   (modifiers) @_modifiers
   name: (_) . (type_parameters)? . (class_parameters . (class_parameter name: (_) @parameter type: (_) @type @subject)))
  (#match? @_modifiers "implicit"))
(class_parameter name: (_) @name type: (_) @type) @definition.field

(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @extends)
(instance_expression [(type_identifier) (stable_type_identifier) (generic_type)] @extends (template_body))
(function_definition !return_type body: [(call_expression) (instance_expression) (field_expression)] @result)
(annotation) @decorator
[(comment) (block_comment)] @comment

; Imports

; A file depends on what it uses of its own packages.
((package_clause name: (_) @package @module !body) @import (#set! member "*"))
(import_declaration) @import

; Scopes and the names bound in them

[(lambda_expression) (case_clause) (block) (indented_block) (for_expression) (colon_argument)] @scope.function
(type_parameters name: (identifier) @parameter)
; Overloads are told apart by the first list of parameters alone.
(_ (parameters) (parameters (parameter name: (_) @local type: (_) @type)))
(parameter name: (_) @parameter type: (_) @type)
(lambda_expression parameters: (identifier) @parameter)
(colon_argument lambda_start: (identifier) @parameter)
(binding name: (_) @parameter type: (_)? @type)
(enumerator . (identifier) @local . "<-" . (_) @iterable)
(enumerator . (identifier) @local . "=" . (_) @value)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(capture_pattern name: (identifier) @local)
([(case_class_pattern pattern: (identifier) @local)
  (case_clause pattern: (identifier) @local)
  (tuple_pattern (identifier) @local)
  (infix_pattern left: (identifier) @local)
  (infix_pattern right: (identifier) @local)]
  (#match? @local "^[a-z]"))

; Uses

[(identifier) (type_identifier)] @reference
(arguments (assignment_expression left: (identifier) @ignore))
((call_expression function: (identifier) @of arguments: (arguments (assignment_expression left: (identifier) @key)))
  (#match? @of "^[A-Z]"))
((call_expression
   function: (field_expression value: (_) @of field: (_) @_method)
   arguments: (arguments (assignment_expression left: (identifier) @key)))
  (#eq? @_method "copy"))
(field_expression value: (_) @receiver)
(stable_type_identifier . (_) @receiver)
(stable_identifier . (_) @receiver)
(infix_expression left: (_) @receiver operator: (identifier) @call)
(call_expression function: [(identifier) @call (field_expression) @call (generic_function function: (_) @call)])
(instance_expression [(type_identifier) @call (stable_type_identifier) @call (generic_type type: (_) @call)])
