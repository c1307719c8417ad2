#!/bin/bash
# Random flow graphs, far denser in jumps than the kernels of the suite's own generator.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

gotos_pass() {
  needs python3
  python3 "$srcdir/tests/barriers/gotos.py" . 20
  exits 0 "$builddir/weir-barriers" --platform Weir "$@" .
  has out '^20 passed, 0 failed$'
}

test_optimised() {
  gotos_pass
}

test_unoptimised_and_verified() {
  WEIR_VERIFY=1 gotos_pass --options -cl-opt-disable
}

run_tests
