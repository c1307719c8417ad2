# Tests of the compiler's passes, through weircc.

pass_tests = tests/passes/alone.sh tests/passes/filecheck.sh tests/passes/growth.sh \
  tests/passes/verify.sh
TESTS += $(pass_tests)
EXTRA_DIST += $(pass_tests) tests/passes/cases tests/passes/passes.bash tests/passes/programs
