#!/bin/bash
# Model-checks the lock-free core of the driver with Spin. Each model must also fail once weakened.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

# explore MODEL [DEFINITION]
explore() {
  needs spin
  spin ${2:+"-D$2"} -a "$srcdir/tests/models/$1.pml"
  cc -w -DSAFETY pan.c -o pan
  ./pan -m100000 -w20 >out
}

holds() {
  explore "$1"
  has out 'errors: 0'
  lacks out 'too small|Search not completed'
}

breaks_with() {
  explore "$1" "$2"
  has out 'assertion violated'
}

test_jobs() {
  holds jobs
  breaks_with jobs PUBLISH_ORDER=RELAXED
  breaks_with jobs LEAVE_ORDER=RELEASE
}

test_commands() {
  holds commands
  breaks_with commands UNBLOCK_ORDER=RELEASE
  breaks_with commands CLOSE_ORDER=ACQUIRE
}

test_workers() {
  holds workers
  breaks_with workers NO_SECOND_LOOK
}

run_tests
