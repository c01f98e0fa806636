"""Turn the captures of the queries into definitions and imports."""
