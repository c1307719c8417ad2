# Tests of the built-in library.
