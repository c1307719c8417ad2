#!/bin/bash
# The built-ins' tests under the other methods and narrower vectors, with the same bits from math.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

programs=$builddir/tests/builtins

# Usage: digests SETTING
digests() {
  env "$1" "$programs/test_math" | grep '^# digest'
}

passes_with() {
  local name
  for name in facts image printf; do
    exits 0 env "$1" "$programs/test_$name"
  done
  digests WEIR_METHOD=simd >expected
  digests "$1" >found
  diff expected found
}

test_loops() {
  passes_with WEIR_METHOD=loops
}

test_replicate() {
  passes_with WEIR_METHOD=replicate
}

test_four_lanes() {
  passes_with WEIR_LANES=4
}

run_tests
