from lodemap.parsers.languages.java import orientation

ECOSYSTEMS = orientation.ECOSYSTEMS
