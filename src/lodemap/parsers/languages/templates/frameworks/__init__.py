"""How frameworks name templates and components, and which names a template sees with no import."""
