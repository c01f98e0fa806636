from lodemap.parsers.languages.java import testing

RUNNERS = testing.RUNNERS
