# The checker.

TESTS += %D%/faults.sh %D%/command.sh
EXTRA_DIST += %D%/faults.sh %D%/command.sh %D%/faults
