; A signature and the equations after it are the clauses of one function.
(declarations
  [(signature name: [(variable) @name (prefix_id (_) @name)])
   (signature names: (binding_list (variable) @name))
   (function name: [(variable) @name (prefix_id (_) @name)])
   (function . (infix operator: [(operator) @name (infix_id (variable) @name)]))
   (bind name: [(variable) @name (prefix_id (_) @name)])] @definition.function)
(pattern_synonym
  (_ synonym: [(constructor) @name
               (apply . [(constructor) @name
                         (apply . [(constructor) @name
                                   (apply . [(constructor) @name (apply . (constructor) @name)])])])])) @definition.variant
(foreign_import (signature name: (_) @name)) @definition.function
(class_declarations
  [(signature name: [(variable) @name (prefix_id (_) @name)])
   (signature names: (binding_list (variable) @name))] @definition.method)
(instance patterns: (type_patterns . (_) @owner)) @extension
(instance_declarations [(function name: (variable) @name) (bind name: (variable) @name)] @definition.method)

(class name: (_) @name) @definition.class
(data_type name: (_) @name) @definition.type
(newtype name: (_) @name) @definition.type
(type_synonym name: (_) @name) @definition.type
(type_family name: (_) @name) @definition.type
(data_family name: (_) @name) @definition.type
(data_constructor constructor: [(_ name: (_) @name) (infix operator: (_) @name)]) @definition.variant
(gadt_constructor name: (_) @name) @definition.variant
(newtype_constructor name: (_) @name) @definition.variant
(field name: (field_name) @name) @definition.field

[(haddock) (comment)] @comment
