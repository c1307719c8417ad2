#!/bin/bash
# The kernels of forms.inc, as compiled for narrower vectors than this machine's.
# shellcheck source=tests/tap.bash
. "${srcdir:?}/tests/tap.bash"

passes_with() {
  exits 0 env "$@" "$builddir/tests/kernels/forms"
  has out '^ok '
  lacks out '^not ok'
}

test_avx2() {
  grep -qw avx2 /proc/cpuinfo || skip "needs AVX2"
  passes_with WEIR_CPU=haswell
}

test_sse2() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  passes_with WEIR_CPU=x86-64
}

test_forced_lanes() {
  passes_with WEIR_LANES=8
}

run_tests
