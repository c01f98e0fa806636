; What the JavaScript and TypeScript grammars have in common.

; Definitions

(class_declaration name: (_) @name body: (_) @body) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(export_statement
  "default" @name
  value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)] @definition.function)
(export_statement "default" @name value: (class body: (_) @body) @definition.class)
(pair
  key: (property_identifier) @name
  value: [(function_expression body: (_) @body) (arrow_function body: (statement_block) @body)]) @definition.method

; A function inside a call that returns another function takes the name that the result is given.
((variable_declarator
   name: (identifier) @name
   value: (call_expression
     function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
     arguments: (arguments [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @definition.function
  (#match? @_wrapper "^(use\\w*(Callback|Event|Fn)|memo|forwardRef|observer|debounce|throttle|once|memoize|cache|defineStore|asyncHandler|catchAsync)$"))
((pair
   key: (property_identifier) @name
   value: (call_expression
     function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
     arguments: (arguments [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @definition.method
  (#match? @_wrapper "^(query|mutation|subscription|handler|action|use\\w*(Callback|Event|Fn)|debounce|throttle|once|memoize|asyncHandler|catchAsync)$"))
(export_statement
  "default" @export
  value: (call_expression
    arguments: (arguments . (function_expression name: (_) @name @value body: (_) @body) @definition.function)))
(export_statement
  "default" @name
  value: (call_expression
    arguments: (arguments
      . [(function_expression !name body: (_) @body) (arrow_function body: (_) @body)] @definition.function)))

(for_statement initializer: (_ (variable_declarator name: (identifier) @local value: (_)? @value)))
(lexical_declaration "const" (variable_declarator name: (identifier) @name value: (_) @value) @definition.constant)
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable

(export_statement ["export" "default"] @prefix)
(lexical_declaration ["const" "let"] @prefix)
(variable_declaration "var" @prefix)
(decorator) @decorator
(comment) @comment

; Imports and exports

((import_statement (import_clause (identifier) @alias) source: (_) @module) @import (#set! member "default"))
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement (import_clause (named_imports) @specifiers) source: (_) @module) @import
(import_specifier name: (_) @member alias: (_)? @alias) @specifier
(import_statement source: (_) @module) @import
(export_statement (export_clause) @specifiers source: (_) @module) @import.export
(export_specifier name: (_) @member alias: (_)? @alias) @specifier
(export_statement (namespace_export (_) @alias) source: (_) @module) @import.export
(export_statement "*" @wildcard source: (_) @module) @import.export
(export_statement source: (_) @module) @import.export

((variable_declarator
  name: [(identifier) @alias (object_pattern) @specifiers]
  value: [(call_expression function: (_) @_loader arguments: (arguments . (string) @module))
          (await_expression (call_expression function: (_) @_loader arguments: (arguments . (string) @module)))]
  ) @import
  (#any-of? @_loader "require" "import"))
(shorthand_property_identifier_pattern) @member @specifier
(pair_pattern key: (_) @member value: (identifier) @alias) @specifier
((variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (_) @_loader arguments: (arguments . (string) @module))
    property: (_) @member)) @import
  (#eq? @_loader "require"))
((arrow_function body: (call_expression function: (import) @reference arguments: (arguments . (string) @module)) @import)
  (#set! member "default")
  (#set! alias "import"))
((call_expression function: [(identifier) (import)] @_loader arguments: (arguments . (string) @module)) @import
  (#any-of? @_loader "require" "import"))
((new_expression constructor: (identifier) @_url arguments: (arguments . (string) @module . (member_expression) @_base)) @import
  (#eq? @_url "URL")
  (#eq? @_base "import.meta.url")
  (#match? @module "^.[.].*[.][cm]?[jt]sx?.$"))
; In JSDoc: `@import { A } from "a"`, and `import("a")` in the braces of a type.
((comment) @text
  (#match? @text "^/[*][*][\\s\\S]*(@import |import[(])")
  (#set! capture "import")
  (#set! pattern "(?:@import\\b[^'\"@]{0,1000}?\\bfrom\\s*|@\\w+ +[{][^\\n]{0,200}?\\bimport[(])(?P<node>['\"](?P<module>[^'\"\\n]+))"))

(export_specifier name: (_) @value alias: (_) @export)
(export_specifier name: (_) @value @export !alias)
(export_statement "default" @export [declaration: (_ name: (_) @value) value: (_) @value])

; Scopes and the names bound in them

[(arrow_function) (function_expression) (generator_function) (method_definition) (class_static_block)] @scope.function
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

(arrow_function parameter: (identifier) @parameter)
(function_expression name: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(for_in_statement kind: _ left: (identifier) @local right: (_) @iterable)
(variable_declarator
  name: (object_pattern
    [(shorthand_property_identifier_pattern) @local @key.shorthand
     (object_assignment_pattern left: (shorthand_property_identifier_pattern) @local @key.shorthand)
     (pair_pattern key: (property_identifier) @key value: (identifier) @local)])
  value: (_) @whole @of)
; In any other pattern, such as a parameter, the name is a member of something that is not known.
(shorthand_property_identifier_pattern) @local @whole
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)
([(variable_declarator
    value: (object [(shorthand_property_identifier) @entry @value
                    (pair key: (property_identifier) @entry value: [(identifier) (member_expression)] @value)]))
  (return_statement
    (object [(shorthand_property_identifier) @entry @value
             (pair key: (property_identifier) @entry value: [(identifier) (member_expression)] @value)]))
  (parenthesized_expression
    (object [(shorthand_property_identifier) @entry @value
             (pair key: (property_identifier) @entry value: [(identifier) (member_expression)] @value)]))
  (export_statement
    value: (object [(shorthand_property_identifier) @entry @value
                    (pair key: (property_identifier) @entry value: [(identifier) (member_expression)] @value)]))])
; A Vue watcher has the name of what it watches, and is no member of the component.
((pair key: (property_identifier) @_option value: (object) @scope) (#eq? @_option "watch"))
(arrow_function body: (parenthesized_expression (object) @result))
(return_statement (_) @result)
(arrow_function body: [(call_expression) (new_expression) (identifier) (member_expression)] @result)

; Uses

[(identifier) (shorthand_property_identifier)] @reference
(member_expression object: (_) @receiver property: (_) @reference)
(call_expression function: [(identifier) (member_expression)] @call)
(call_expression function: (super) @call @reference)
(new_expression constructor: (_) @call)
(decorator [(identifier) (member_expression)] @call)
((call_expression
   function: (member_expression property: (_) @_method)
   arguments: (arguments . (_) @of . (string . (string_fragment) @key.member .)))
  (#eq? @_method "spyOn"))
