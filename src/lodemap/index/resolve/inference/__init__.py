"""Type inference for variables and expressions, and from it the definitions that a use refers to."""
