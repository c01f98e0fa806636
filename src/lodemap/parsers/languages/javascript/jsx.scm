; An element calls its component, unless it is a tag such as <div>.

(jsx_opening_element name: (_) @call)
(jsx_self_closing_element name: (_) @call)
((jsx_opening_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
((jsx_self_closing_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
(jsx_closing_element name: [(identifier) @ignore (member_expression property: (_) @ignore)])

; An attribute is a key of the component's first argument.
((jsx_opening_element name: (_) @of attribute: (jsx_attribute . (property_identifier) @key)) (#match? @of "^[A-Z]"))
((jsx_self_closing_element name: (_) @of attribute: (jsx_attribute . (property_identifier) @key))
  (#match? @of "^[A-Z]"))
