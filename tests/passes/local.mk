# Tests of the compiler's passes, with FileCheck.

TESTS += tests/passes/filecheck.sh tests/passes/growth.sh
EXTRA_DIST += tests/passes/filecheck.sh tests/passes/growth.sh tests/passes/cases
