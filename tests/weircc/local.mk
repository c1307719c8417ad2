# Tests of the standalone compiler.
