; What C++ adds to shared.scm. A member is named by a field_identifier in its class, and by a
; qualified_identifier outside it.

(namespace_definition name: (_) @name body: (_) @body) @definition.namespace
(class_specifier
  name: [(type_identifier) @name
         (template_type name: (_) @name)
         (qualified_identifier scope: (_) @owner name: [(type_identifier) @name (template_type name: (_) @name)])]
  body: (_) @body) @definition.class
(struct_specifier
  name: [(template_type name: (_) @name)
         (qualified_identifier scope: (_) @owner name: [(type_identifier) @name (template_type name: (_) @name)])]
  body: (_) @body) @definition.struct
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(concept_definition name: (_) @name) @definition.concept
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)

; `TEST(Suite, Name) { ... }` is `Suite.Name`.
((function_definition
   !type
   declarator: (function_declarator
                 declarator: (identifier) @_macro
                 parameters: (parameter_list . (_) @owner . (_) @name .))
   body: (_) @body) @definition.function
  (#match? @_macro "^(TYPED_)?TEST"))
((function_definition
   !type
   declarator: (function_declarator declarator: (identifier) @name)
   body: (_)? @body) @definition.constructor
  (#not-match? @name "^(TYPED_)?TEST"))
(function_definition
  !type
  declarator: (function_declarator
                declarator: (qualified_identifier
                              scope: (_) @owner
                              name: [(identifier) @name (qualified_identifier scope: (_) @owner name: (identifier) @name)]))
  body: (_)? @body) @definition.constructor
(function_definition
  declarator: [(operator_cast) @name (qualified_identifier scope: (_) @owner name: (operator_cast) @name)]
  body: (_)? @body) @definition.method
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator
      declarator: [
        (identifier) @name (field_identifier) @name (operator_name) @name (destructor_name) @name
        (template_function name: (_) @name)
        (qualified_identifier
          scope: (_) @owner
          name: [(identifier) @name (operator_name) @name (destructor_name) @name
                 (template_function name: (_) @name)
                 (qualified_identifier
                   scope: (_) @owner
                   name: [(identifier) @name (operator_name) @name (destructor_name) @name
                          (qualified_identifier scope: (_) @owner name: (_) @name)])])])
    (_ (function_declarator
         declarator: [
           (identifier) @name (field_identifier) @name (operator_name) @name
           (qualified_identifier
             scope: (_) @owner
             name: [(identifier) @name (operator_name) @name (qualified_identifier scope: (_) @owner name: (_) @name)])]))
    (_ (_ (function_declarator
            declarator: [(identifier) @name (field_identifier) @name
                         (qualified_identifier scope: (_) @owner name: (_) @name)])))]
  body: (_)? @body) @definition.function

; In a function, `Lock guard(mutex);` is an object, though it reads as a declaration.
(compound_statement
  (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @local)))
; A pure virtual method has no other definition.
(field_declaration
  type: (_) @type
  declarator: [(function_declarator declarator: (field_identifier) @name)
               (_ (function_declarator declarator: (field_identifier) @name))]
  default_value: (_)) @definition.method @bodiless
(field_declaration
  type: (_) @type
  declarator: [(function_declarator declarator: [(field_identifier) (operator_name)] @name)
               (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
               (_ (_ (function_declarator declarator: (field_identifier) @name)))])
  @definition.declaration @bodiless
(declaration
  type: (_)? @type
  declarator: [(function_declarator declarator: [(identifier) (operator_name) (destructor_name)] @name)
               (reference_declarator (function_declarator declarator: [(identifier) (operator_name)] @name))])
  @definition.declaration @bodiless
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @name)) @definition.field
(declaration
  type: (_) @type
  declarator: (init_declarator
                declarator: [(identifier) @name
                             (qualified_identifier scope: (_) @owner name: (identifier) @name)
                             (_ [(identifier) @name (qualified_identifier scope: (_) @owner name: (identifier) @name)])]
                value: (_) @value)) @definition.variable
(declaration
  type: (_) @type
  declarator: (qualified_identifier scope: (_) @owner name: (identifier) @name)) @definition.variable

(template_declaration "template" @prefix parameters: (_) @prefix)
(attribute_declaration) @decorator

; Imports

((using_declaration "namespace" (_) @module) @import.names (#set! member "*"))
(using_declaration (qualified_identifier) @module) @import.names

; annotations.py makes directives of the lines of modules. `module a;` implements `a`, and so depends on it.
((preproc_call) @text
  (#set! capture "import")
  (#set! member "*")
  (#set! pattern "(?P<node>(?:import|(?<!export )module(?= [\\w.]+;)) ?(?P<module>[^; ]+) ?;)"))
((preproc_call) @text
  (#set! capture "import.names")
  (#set! alias "this module")
  (#set! pattern "(?P<node>(?:export module|module(?= [\\w.]+:)) (?P<module>[\\w.:]+) ?;)"))

; Scopes and the names bound in them

(lambda_expression) @scope.function
[(for_range_loop) (if_statement) (catch_clause)] @scope
(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @parameter))
(optional_parameter_declaration
  type: (_) @type
  declarator: [(identifier) @parameter (_ (identifier) @parameter)])
(for_range_loop
  type: (_) @type
  declarator: [(identifier) @local (_ (identifier) @local)]
  right: (_) @iterable)
(structured_binding_declarator (identifier) @local)

; Uses

[(identifier) (type_identifier) (field_identifier) (namespace_identifier)] @reference
(field_expression argument: (_) @receiver)
(field_designator "." @receiver)
(qualified_identifier scope: (_) @receiver)
(qualified_identifier !scope "::" @receiver)
(call_expression
  function: [(identifier) @call (field_expression) @call (qualified_identifier) @call (template_function name: (_) @call)])
(new_expression type: [(type_identifier) (qualified_identifier)] @call)
(compound_literal_expression
  type: [(type_identifier) (qualified_identifier)] @of
  value: (initializer_list (initializer_pair . (field_designator (_) @key))))
