# Tests of the standalone compiler.

weircc_tests = tests/weircc/ahead-of-time.sh tests/weircc/errors.sh tests/weircc/options.sh
TESTS += $(weircc_tests)
EXTRA_DIST += $(weircc_tests) tests/weircc/programs
TESTS += tests/weircc/shipping.sh
EXTRA_DIST += tests/weircc/shipping.sh
