; Definitions

(module name: [(constant) @name (scope_resolution) @name]) @definition.module
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition.class
(program (method name: (_) @name) @definition.function)
(method name: (_) @name) @definition.method
(singleton_method object: (constant) @owner name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(alias name: (_) @name) @definition.method
((call !receiver method: (_) @_macro arguments: (argument_list . (simple_symbol) @name)) @definition.method
  (#any-of? @_macro "alias_method" "define_method"))
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#any-of? @_macro "attr" "attr_reader" "attr_writer" "attr_accessor"))
; What the macros of Rails define.
((call !receiver method: (_) @_macro arguments: (argument_list . (simple_symbol) @name . [(lambda) (call)])) @definition.method
  (#eq? @_macro "scope"))
((call !receiver method: (_) @_macro arguments: (argument_list . (simple_symbol) @name)) @definition.property
  (#match? @_macro "^(belongs_to|has_(one|many)(_attached)?|has_and_belongs_to_many|has_rich_text|attribute|alias_attribute|enum)$"))
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#match? @_macro "^([cm]attr_(reader|writer|accessor)|class_attribute)$"))
((call !receiver method: (_) @_macro arguments: (argument_list . (_) (simple_symbol) @name)) @definition.property
  (#eq? @_macro "store_accessor"))
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name) @_arguments) @definition.method
  (#eq? @_macro "delegate")
  (#not-match? @_arguments "prefix:"))
((assignment
   left: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]
   right: (call receiver: (_) @_maker)) @definition.class
  (#match? @_maker "^(::)?(Class|Struct|Data)$"))
((assignment
   left: [(constant) (scope_resolution)]
   right: (call receiver: (_) @_maker arguments: (argument_list (simple_symbol) @name @definition.property)))
  (#match? @_maker "^(::)?(Struct|Data)$"))
((superclass (call receiver: (_) @_maker arguments: (argument_list (simple_symbol) @name @definition.property)))
  (#match? @_maker "^(::)?(Struct|Data)$"))
(assignment left: (constant) @name right: (_) @value) @definition.constant
(assignment left: (scope_resolution scope: (_) @owner name: (_) @name) right: (_) @value) @definition.constant
(assignment left: (left_assignment_list (constant) @name)) @definition.constant
(operator_assignment left: (constant) @name right: (_) @value) @definition.constant

(superclass [(constant) (scope_resolution)] @extends)
((call !receiver method: (_) @_macro arguments: (argument_list [(constant) (scope_resolution)] @implements))
  (#any-of? @_macro "include" "prepend" "extend"))
((call method: (_) @prefix arguments: (argument_list . [(method) (singleton_method)])))
(comment) @comment

; Imports

((call !receiver method: (identifier) @_method arguments: (_)) @import
  (#any-of? @_method "require" "require_relative" "autoload"))

; Scopes and the names bound in them

[(block) (do_block) (lambda)] @scope
(method_parameters [(identifier) @parameter (_ name: (identifier) @parameter)])
(block_parameters [(identifier) @local (_ name: (identifier) @local)])
(lambda_parameters [(identifier) @local (_ name: (identifier) @local)])
(destructured_parameter (identifier) @local)
(assignment left: [(identifier) @local (instance_variable) @field] right: (_) @value)
(operator_assignment left: [(identifier) @local (instance_variable) @field] right: (_) @value)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
(method body: (body_statement [(call) (instance_variable)] @result .))

; Uses. A bare name that is no local is a call.

(identifier) @reference @call
(constant) @reference
(call receiver: (_) @receiver)
(scope_resolution scope: (_) @receiver)
((call receiver: [(constant) (scope_resolution)] @call method: (_) @_method) (#eq? @_method "new"))
(pair key: (hash_key_symbol) @reference @call !value)

; Methods that a symbol names

((call
   !receiver
   method: (_) @_macro
   arguments: (argument_list (simple_symbol) @text @call))
  (#match? @_macro "^((prepend_|append_)?(before|after|around)_\\w+|validate)$")
  (#set! capture "reference")
  (#set! pattern ":(?P<node>.+)"))
((call
   !receiver
   method: (_) @_macro
   arguments: (argument_list (pair key: (_) @_option value: (simple_symbol) @text @call)))
  (#match? @_macro "^((skip_|prepend_|append_)?(before|after|around)_\\w+|validates?(_\\w+)?|rescue_from|delegate)$")
  (#any-of? @_option "if" "unless" "with" "to")
  (#set! capture "reference")
  (#set! pattern ":(?P<node>\\w.*)"))
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @text))
  (#match? @_macro "^(skip_\\w+_action|helper_method|private|protected|public|module_function|private_class_method|validates)$")
  (#set! capture "reference")
  (#set! pattern ":(?P<node>.+)"))
((call !receiver method: (_) @_macro arguments: (argument_list . (_) . (simple_symbol) @text))
  (#eq? @_macro "alias_method")
  (#set! capture "reference")
  (#set! pattern ":(?P<node>.+)"))
((call !receiver method: (_) @_method arguments: (argument_list . (simple_symbol) @text @call))
  (#any-of? @_method "send" "public_send" "__send__" "method")
  (#set! capture "reference")
  (#set! pattern ":(?P<node>.+)"))
((call receiver: (_) @of method: (_) @_method arguments: (argument_list . (simple_symbol) @text @call))
  (#any-of? @_method "send" "public_send" "__send__" "method" "try" "try!")
  (#set! capture "key.member")
  (#set! pattern ":(?P<node>.+)"))
; The receiver of `&:name` is not known, and neither is the type of this `@of`.
((block_argument (simple_symbol) @text @call) @of (#set! capture "key.member") (#set! pattern ":(?P<node>.+)"))
