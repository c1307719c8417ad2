# Tests of the standalone compiler.

weircc_tests = tests/weircc/ahead-of-time.sh tests/weircc/errors.sh tests/weircc/options.sh
TESTS += $(weircc_tests)
EXTRA_DIST += $(weircc_tests) tests/weircc/programs
