; Definitions

(function_definition name: (identifier) @name return_type: (_)? @type ":" @body) @definition.function
(class_definition name: (identifier) @name ":" @body) @definition.class
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @type) @definition.type
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(assignment
  left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]
  right: (_) @tuple) @definition.variable

(function_definition body: (block . (expression_statement . (string (string_content) @doc) .)))
(class_definition body: (block . (expression_statement . (string (string_content) @doc) .)))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends))
(decorator) @decorator
(comment) @comment

; Imports

(import_statement name: (dotted_name) @module) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement
  module_name: (_) @module
  [name: (dotted_name) @member
   name: (aliased_import name: (_) @member alias: (_) @alias)
   (wildcard_import) @wildcard]) @import

; Scopes and the names bound in them

(lambda) @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (identifier) @parameter value: (_) @value)
(typed_parameter (identifier) @parameter type: (_) @type)
(typed_default_parameter name: (identifier) @parameter type: (_) @type value: (_) @value)
(list_splat_pattern (identifier) @parameter)
(dictionary_splat_pattern (identifier) @parameter)

(for_statement left: (identifier) @local right: (_) @iterable)
(for_in_clause left: (identifier) @local right: (_) @iterable)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(named_expression name: (identifier) @local value: (_) @value)
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)
(as_pattern . (_) @entered alias: (as_pattern_target (identifier) @local))
(as_pattern_target (tuple (identifier) @local))
(case_pattern (dotted_name . (identifier) @local .))
(assignment
  left: (attribute object: (identifier) attribute: (identifier) @field)
  type: (_)? @type
  right: (_)? @value)
(return_statement (_) @result)
(yield (_) @yielded)

; Uses

[(string_content) (type_conversion)] @ignore
((type (string (string_content) @reference)) (#match? @reference "^[\\w.]*[A-Z]"))
(keyword_argument name: (identifier) @ignore)
(attribute
  object: [(call) (subscript) (parenthesized_expression) (string) (list) (dictionary) (set) (tuple)] @receiver)
(decorator [(identifier) (attribute)] @call)

; Fields that a constructor or a Django manager is given by name

((call function: [(identifier) (attribute)] @of arguments: (argument_list (keyword_argument name: (_) @key)))
  (#match? @of "^([\\w.]+[.])?(_?[A-Z]\\w*|cls)$"))
((call
   function: (attribute object: (attribute object: (_) @of attribute: (_) @_manager))
   arguments: (argument_list (keyword_argument name: (_) @key)))
  (#eq? @_manager "objects"))

; Members that a string names

((call
   function: (_) @_function
   arguments: (argument_list . (_) @of . (string . (string_start) . (string_content) @key.member . (string_end))))
  (#match? @_function "^([\\w.]+[.])?((get|set|has|del)attr|patch[.]object|spy)$")
  (#match? @key.member "^\\w+$"))
((call function: (attribute attribute: (_) @_function) arguments: (argument_list (string (string_content) @reference)))
  (#any-of? @_function "usefixtures" "getfixturevalue"))
