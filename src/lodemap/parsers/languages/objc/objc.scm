; What Objective-C adds to c/shared.scm. A method goes by the first word of its selector.

; Definitions

(class_interface "@interface" . (identifier) @owner . "(") @extension
(class_implementation "@implementation" . (identifier) @owner . "(") @extension
(class_interface "@interface" . (identifier) @name . ":") @definition.class
(class_implementation "@implementation" . (identifier) @name !category) @definition.class
(protocol_declaration "@protocol" . (identifier) @name) @definition.protocol
(method_definition . (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(method_declaration . (method_type) . (identifier) @name) @definition.declaration @bodiless
(property_declaration
  (struct_declaration
    (type_identifier)? @type
    (struct_declarator
      [(identifier) @name
       (_ declarator: [(identifier) @name (parenthesized_declarator (_ declarator: (identifier) @name))])])))
  @definition.property
(instance_variable
  (struct_declaration
    (type_identifier)? @type
    (struct_declarator [(identifier) @name (_ declarator: (identifier) @name)]))) @definition.field

(class_interface superclass: (_) @extends)
(class_interface (parameterized_arguments (type_name) @implements))
(protocol_reference_list (identifier) @implements)

; Imports

(module_import path: (_) @module) @import

; Scopes and the names bound in them

(block_literal) @scope.function
(method_parameter (method_type (type_name (type_identifier) @type)) . (identifier) @parameter)
(method_parameter (identifier) @parameter)
(for_statement type: (_) @type . [(identifier) @local (pointer_declarator (identifier) @local)] . "in")

; Uses

[(identifier) (type_identifier) (field_identifier)] @reference
(_ (method_parameter) . (identifier) @ignore)
(property_attribute (identifier) @ignore)
(message_expression ":" method: (identifier) @ignore)
(field_expression argument: (_) @receiver)
(call_expression function: (identifier) @call)
(message_expression receiver: (_) . (identifier) @call)
(message_expression receiver: [(identifier) (field_expression) (call_expression) (string_literal)] @receiver)
; The result of another message has no known type. Its closing bracket stands for it.
(message_expression receiver: (_ ["]" ")"] @receiver .))
