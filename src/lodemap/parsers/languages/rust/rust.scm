; Definitions

(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function @bodiless
(struct_item name: (_) @name body: (ordered_field_declaration_list) @type) @definition.struct
(struct_item name: (_) @name body: (_)? @body) @definition.struct
(union_item name: (_) @name body: (_) @body) @definition.union
(enum_item name: (_) @name body: (_) @body) @definition.enum
(enum_variant name: (_) @name body: (ordered_field_declaration_list)? @type) @definition.variant
(field_declaration name: (_) @name type: (_) @type) @definition.field
(trait_item name: (_) @name body: (_) @body) @definition.trait
(type_item name: (_) @name type: (_) @value) @definition.type
(associated_type name: (_) @name) @definition.type
(const_item name: (identifier) @name type: (_) @type (#not-eq? @name "_")) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(mod_item name: (_) @name body: (_)? @body) @definition.module
(macro_definition name: (_) @name) @definition.macro
(impl_item
  type: [(type_identifier) @owner
         (primitive_type) @owner
         (scoped_type_identifier) @owner
         (generic_type type: (_) @owner)
         (dynamic_type trait: (_) @owner)
         (reference_type type: (_) @owner)
         (pointer_type type: (_) @owner)
         (array_type) @owner
         (tuple_type) @owner
         (unit_type) @owner
         (function_type) @owner]) @extension

(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(attribute_item) @decorator
[(line_comment !inner) (block_comment !inner)] @comment

; Imports

(use_declaration) @import
(mod_item name: (_) @module !body) @import
(extern_crate_declaration name: (_) @module alias: (_) @alias) @import
(extern_crate_declaration name: (_) @module @alias !alias) @import

; Scopes and the names bound in them. In a pattern, a name with a capital is a variant or a constant.

(closure_expression) @scope.function
[(block) (match_arm) (for_expression) (while_expression) (if_expression)] @scope

((type_parameters (type_parameter name: (_) @parameter))
  (where_clause (where_predicate left: (type_identifier) @_bounded bounds: (_) @type))
  (#eq? @parameter @_bounded))
(type_parameter name: (_) @parameter bounds: (trait_bounds)? @type)
(const_parameter name: (_) @parameter)
(parameter pattern: (identifier) @parameter type: (_) @type)
(closure_parameters (identifier) @parameter)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(let_declaration
  pattern: (tuple_pattern [(identifier) @local (mut_pattern (identifier) @local)])
  value: (_) @tuple)
([(let_condition pattern: (tuple_struct_pattern type: (_) @_wrapper . (identifier) @local .) value: (_) @unwrapped)
  (let_declaration pattern: (tuple_struct_pattern type: (_) @_wrapper . (identifier) @local .) value: (_) @unwrapped)
  (let_condition pattern: (tuple_struct_pattern type: (_) @_wrapper (_ (identifier) @local .)) value: (_) @unwrapped)
  (match_expression
    value: (_) @unwrapped
    body: (_ (match_arm pattern: (_ (tuple_struct_pattern type: (_) @_wrapper . (identifier) @local .)))))]
  (#any-of? @_wrapper "Some" "Ok" "Poll::Ready")
  (#match? @local "^[a-z_]"))
((tuple_struct_pattern
   type: (scoped_identifier) @type
   . [(identifier) @local (ref_pattern (identifier) @local) (ref_pattern (mut_pattern (identifier) @local))] .)
  (#match? @local "^[a-z_]"))
(struct_pattern type: (_) @whole (field_pattern name: (shorthand_field_identifier) @local))
(for_expression pattern: (identifier) @local value: (_) @iterable)
([(match_pattern . (identifier) @local)
  (tuple_struct_pattern "(" (identifier) @local)
  (field_pattern pattern: (identifier) @local)
  (let_condition pattern: (identifier) @local)
  (tuple_pattern (identifier) @local)
  (slice_pattern (identifier) @local)
  (captured_pattern (identifier) @local)
  (reference_pattern (identifier) @local)
  (ref_pattern (identifier) @local)
  (mut_pattern (identifier) @local)]
  (#match? @local "^[a-z_]"))

; Uses

[(string_literal) (raw_string_literal) (char_literal) (lifetime) (label) (fragment_specifier)
 (line_comment inner: (_)) (block_comment inner: (_))] @ignore
(attribute (identifier) @ignore)
(struct_expression
  name: (_) @of
  body: (_ [(field_initializer field: (field_identifier) @key) (shorthand_field_initializer (identifier) @key.shorthand)]))
(struct_pattern
  type: (_) @of
  (field_pattern name: [(field_identifier) @key (shorthand_field_identifier) @key.shorthand]))
; A constant that a format string captures. macros.py makes calls of some macros.
(([(token_tree (string_literal) @text) (arguments (string_literal) @text)])
  (#match? @text "[{][A-Z]")
  (#set! capture "reference")
  (#set! pattern "[{][{]|[{](?P<node>[A-Z][A-Z0-9_]+)[}:]"))
(field_expression
  value: [(call_expression) (index_expression) (parenthesized_expression) (struct_expression)
          (field_expression field: (integer_literal))] @receiver)
(try_expression (call_expression) @receiver)
(await_expression (call_expression) @receiver)
(scoped_identifier path: (_) @receiver)
(scoped_type_identifier path: (_) @receiver)
(token_tree [(identifier) (self) (crate) (super) (metavariable)] @receiver . "::")
(tuple_struct_pattern type: (_) @uncalled)
(generic_function function: (_) @call)
(struct_expression name: [(type_identifier) (scoped_type_identifier)] @call)
(macro_invocation macro: (_) @call)
