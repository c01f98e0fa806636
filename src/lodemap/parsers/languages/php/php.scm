; Definitions. A property's name has no `$`, as in `$this->name`.

(class_declaration name: (_) @name body: (_) @body) @definition.class
(anonymous_class "class" @name body: (_) @body) @definition.class @anonymous
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_case name: (_) @name) @definition.constant
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(method_declaration name: (_) @name return_type: (_)? @type body: (_) @body) @definition.method
(method_declaration name: (_) @name return_type: (_)? @type !body) @definition.method @bodiless
(const_declaration (const_element . (name) @name)) @definition.constant
((function_call_expression
   function: (name) @_function
   arguments: (arguments . (argument (_ . (string_content) @name .)))) @definition.constant
  (#eq? @_function "define"))
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.field @promoted
(assignment_expression left: (variable_name) @name right: (_) @value) @definition.variable

(base_clause (_) @extends)
(class_interface_clause (_) @implements)
(use_declaration [(name) (qualified_name)] @extends)
(attribute_list) @decorator
(comment) @comment

; Imports

(namespace_definition name: (_) @package)
(namespace_use_declaration) @import
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import

; Scopes and the names bound in them

[(anonymous_function) (arrow_function)] @scope.function
(simple_parameter type: (_)? @type name: (_) @parameter)
(property_promotion_parameter type: (_)? @type name: (_) @parameter)
(variadic_parameter name: (_) @parameter)
(foreach_statement "as" . [(variable_name) @local (pair (variable_name) @local)])
(catch_clause type: (_) @type name: (_) @local)
(assignment_expression left: (member_access_expression name: (name) @field) right: (_) @value)
(return_statement (_) @result)

; Uses

(name) @reference
(variable_name (name) @ignore)
(namespace_name (name) @ignore)
(argument name: (_) @ignore)
(qualified_name prefix: (namespace_name) @receiver)
(qualified_name . "\\" @receiver . (name))
(member_access_expression object: (_) @receiver)
(nullsafe_member_access_expression object: (_) @receiver)
(class_constant_access_expression . (_) @receiver)
(member_call_expression object: (_) @receiver name: (_) @call)
(nullsafe_member_call_expression object: (_) @receiver name: (_) @call)
(scoped_call_expression scope: (_) @receiver name: (_) @call)
(function_call_expression function: (_) @call)
(object_creation_expression [(name) (qualified_name)] @call)
(object_creation_expression [(name) (qualified_name)] @of (arguments (argument name: (_) @key)))

; Functions and methods that a callable string or array names

((function_call_expression
   function: (name) @_function
   arguments: (arguments . (argument (_ . (string_content) @reference @call .))))
  (#match? @_function "^(array_map|call_user_func(_array)?|forward_static_call|ob_start|register_shutdown_function|set_(error|exception)_handler|spl_autoload_register)$")
  (#match? @reference "^\\w+$"))
((function_call_expression
   function: (name) @_function
   arguments: (arguments . (argument) . (argument (_ . (string_content) @reference @call .))))
  (#match? @_function "^(u[ak]?sort|array_(filter|reduce|walk|walk_recursive|find|find_key|any|all)|preg_replace_callback|(add|remove)_(action|filter|shortcode)|register_\\w+_hook)$")
  (#match? @reference "^\\w+$"))
((array_creation_expression
   . (array_element_initializer . (variable_name) @of .)
   . (array_element_initializer . (_ . (string_content) @key.member @call .) .) .)
  (#eq? @of "$this")
  (#match? @key.member "^\\w+$"))
((array_creation_expression
   . (array_element_initializer . (class_constant_access_expression . (_) @of (name) @_constant .) .)
   . (array_element_initializer . (_ . (string_content) @key.member @call .) .) .)
  (#eq? @_constant "class")
  (#match? @key.member "^\\w+$"))
((argument (_ . (string_content) @text @call .))
  (#match? @text "^\\w+::\\w+$")
  (#set! capture "key.member")
  (#set! pattern "(?P<of>\\w+)::(?P<node>\\w+)"))
