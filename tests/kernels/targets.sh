#!/bin/bash
# This folder's kernels, as compiled for narrower vectors than this machine's, under other plans
# than the planner's, and under the verifying build.
# shellcheck source=tests/tap.bash
. "${srcdir:?}/tests/tap.bash"

# passes_with PROGRAM SETTING...
passes_with() {
  exits 0 env "${@:2}" "$builddir/tests/kernels/$1"
  has out '^ok '
  lacks out '^not ok'
  lacks err '^weir:'
}

test_avx2() {
  grep -qw avx2 /proc/cpuinfo || skip "needs AVX2"
  passes_with forms WEIR_CPU=haswell
}

test_sse2() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  passes_with forms WEIR_CPU=x86-64
}

test_forced_lanes() {
  passes_with forms WEIR_LANES=8
  passes_with forms WEIR_LANES=64
  passes_with real_sums WEIR_PLAN=x,32,2
}

test_verified() {
  passes_with forms WEIR_VERIFY=1
  passes_with private WEIR_VERIFY=1
  passes_with ranges WEIR_VERIFY=1
  passes_with real_sums WEIR_VERIFY=1
}

test_forced_axes() {
  passes_with ranges WEIR_VERIFY=1 WEIR_PLAN=y,4,2
  passes_with ranges WEIR_PLAN='x,*,2'
  passes_with ranges WEIR_PLAN='z,*,*'
}

run_tests
