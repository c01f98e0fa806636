; Definitions

(namespace_declaration name: (_) @name body: (_) @body) @definition.namespace
(class_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.struct
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_)? @body) @definition.enum
(record_declaration name: (_) @name body: (_)? @body) @definition.record
(delegate_declaration name: (_) @name) @definition.delegate @bodiless
(method_declaration returns: (_) @type name: (_) @name body: (_) @body) @definition.method
(method_declaration returns: (_) @type name: (_) @name !body) @definition.method @bodiless
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.constructor
(destructor_declaration name: (_) @name body: (_)? @body) @definition.method
(operator_declaration type: (_) @type "operator" @name body: (_)? @body) @definition.method
(conversion_operator_declaration "operator" @name type: (_) @type body: (_)? @body) @definition.method
(indexer_declaration type: (_) @type "this" @name) @definition.method
(property_declaration type: (_) @type name: (_) @name) @definition.property
(event_declaration type: (_) @type name: (_) @name) @definition.property
(field_declaration
  (modifier "const")
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.constant
(field_declaration
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.field
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.property))
(enum_member_declaration name: (_) @name) @definition.variant

; The grammar cannot tell a base class from an interface; by convention, the name does.
((base_list (_) @implements) (#match? @implements "^([\\w.]+\\.)?I[A-Z]"))
((base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @extends)
  (#not-match? @extends "^([\\w.]+\\.)?I[A-Z]"))
(attribute_list) @decorator
[(comment) (documentation_comment)] @comment

; Imports

; A file depends on what it uses of its own namespace.
((file_scoped_namespace_declaration name: (_) @package @module @import) (#set! member "*"))
((compilation_unit (namespace_declaration name: (_) @module @import)) (#set! member "*"))
((using_directive "global" @reference !name (_) @module) @import.export (#set! member "*"))
(using_directive name: (_) @alias (_) @module) @import
((using_directive !name (_) @module) @import (#set! member "*"))

; Scopes and the names bound in them

[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (delegate_declaration)] @scope.function
[(block) (for_statement) (foreach_statement) (using_statement) (fixed_statement) (catch_clause) (switch_body)
 (switch_expression_arm) (query_expression) (extension_declaration)] @scope
(property_declaration (arrow_expression_clause) @scope.function)

((parameter (modifier) @_this type: (_) @subject @type name: (_) @local) (#eq? @_this "this"))
(receiver_parameter type: (_) @subject @type name: (_)? @local)
(type_parameter name: (_) @parameter)
(parameter type: (_)? @type name: (_) @parameter)
(parameter_list type: (_) @type . name: (_) @parameter)
(implicit_parameter) @parameter
(variable_declaration type: (_) @type (variable_declarator name: (_) @local "=" . (_) @value))
(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
(foreach_statement type: (_) @type left: (identifier) @local right: (_) @iterable)
(catch_declaration type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(parenthesized_variable_designation name: (_) @local)
(from_clause name: (_) @local . (_) @iterable)
(let_clause name: (_) @local . (_) @value)

; Uses

(identifier) @reference
(constructor_initializer ["base" "this"] @reference @call)
[(argument name: (_) @ignore) (attribute_argument name: (_) @ignore)]
(initializer_expression (assignment_expression left: (identifier) @ignore))
(member_access_expression expression: _ @receiver)
(conditional_access_expression condition: (_) @receiver)
(qualified_name qualifier: (_) @receiver)
(invocation_expression
  function: [(identifier) @call
             (generic_name . (_) @call)
             (_ name: [(identifier) @call (generic_name . (_) @call)])])
(object_creation_expression
  type: [(identifier) @call
         (generic_name . (_) @call)
         (qualified_name name: [(identifier) @call (generic_name . (_) @call)])])

; Members that are set or matched by name

(object_creation_expression
  type: (_) @of
  initializer: (initializer_expression (assignment_expression left: (identifier) @key)))
(object_creation_expression type: (_) @of arguments: (argument_list (argument name: (_) @key)))
(variable_declaration
  type: (_) @of
  (variable_declarator
    (implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @key)))))
(with_expression . (_) @of (with_initializer . (identifier) @key))
(recursive_pattern type: (_) @of (property_pattern_clause (subpattern . (identifier) @key . ":")))
