; Definitions

(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @owner
             (generic_type type: (_) @owner)
             (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  result: (_)? @type
  body: (_)? @body) @definition.method
(method_elem name: (_) @name result: (_)? @type) @definition.method @bodiless
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name type: (_) @type) @definition.type
(type_alias name: (_) @name type: (_) @value) @definition.type
(field_declaration name: (_) @name type: (_) @type) @definition.field
((const_spec (identifier) @name type: (_)? @type) @definition.constant (#not-eq? @name "_"))
((var_spec name: (identifier) @name type: (_)? @type value: (_)? @tuple) @definition.variable
  (#not-eq? @name "_"))

(field_declaration !name type: (_) @extends)
(field_declaration
  !name
  type: [(type_identifier) @field
         (qualified_type name: (_) @field)
         (generic_type type: [(type_identifier) @field (qualified_type name: (_) @field)])] @type)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @extends .))
(type_declaration "type" @prefix)
(const_declaration "const" @prefix)
(var_declaration "var" @prefix)
(comment) @comment

; Imports

(package_clause (package_identifier) @package)
(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec name: (blank_identifier) @alias path: (_) @module) @import
(import_spec name: (dot) @wildcard path: (_) @module) @import
(import_spec !name path: (_) @module) @import

; Scopes and the names bound in them

[(func_literal) (function_type)] @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope

(parameter_declaration name: (_) @parameter type: (_) @type)
(variadic_parameter_declaration name: (_) @parameter) @type
(type_parameter_declaration name: (_) @local type: (_) @type)
(short_var_declaration left: (expression_list (identifier) @local) right: (_) @tuple)
(range_clause left: (expression_list (_) . (identifier) @local) ":=" right: (_) @iterable)
(range_clause left: (expression_list (identifier) @local) ":=")
(receive_statement left: (expression_list (identifier) @local) ":=" right: (_) @tuple)
(type_switch_statement alias: (expression_list (identifier) @local) value: (_) @value)
(type_switch_statement alias: (expression_list (identifier) @narrowed) (type_case "case" . type: (_) @type . ":"))

; Uses

[(interpreted_string_literal) (raw_string_literal) (rune_literal) (label_name)] @ignore
(package_clause) @ignore
(composite_literal
  type: [(type_identifier) @of (qualified_type) @of (generic_type type: (_) @of)]
  body: (literal_value (keyed_element . (literal_element (identifier) @key))))
(composite_literal
  type: [(slice_type element: (_) @of) (array_type element: (_) @of) (implicit_length_array_type element: (_) @of)]
  body: (literal_value (literal_element (literal_value (keyed_element . (literal_element (identifier) @key))))))
(composite_literal
  type: (map_type value: (_) @of)
  body: (literal_value
    (keyed_element value: (literal_element (literal_value (keyed_element . (literal_element (identifier) @key)))))))
(composite_literal type: (struct_type) body: (literal_value (keyed_element . (literal_element (identifier) @ignore))))
(literal_element (literal_value (keyed_element . (literal_element (identifier) @ignore))))
(selector_expression
  operand: [(call_expression) (index_expression) (slice_expression) (parenthesized_expression)
            (type_assertion_expression) (composite_literal) (type_conversion_expression)] @receiver)
(call_expression function: (index_expression operand: (_) @call))
(call_expression function: (_) @call type_arguments: (_))
; With one argument, a call of a generic function reads as a conversion.
(type_conversion_expression type: (generic_type type: (_) @call))
