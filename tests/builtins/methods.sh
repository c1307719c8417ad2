#!/bin/bash
# The built-ins' tests under the other methods and vector widths, with the same bits from math.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

programs=$builddir/tests/builtins

# Usage: digests SETTING
digests() {
  env "$1" "$programs/test_math" | grep '^# digest'
}

# Usage: passes_with SETTING [small]
passes_with() {
  exits 0 env "$1" "$programs/test_facts" "${@:2}"
  exits 0 env "$1" "$programs/test_half" arithmetic
  exits 0 env "$1" "$programs/test_image"
  exits 0 env "$1" "$programs/test_printf"
  digests WEIR_METHOD=simd >expected
  digests "$1" >found
  diff expected found
}

test_loops() {
  passes_with WEIR_METHOD=loops
}

test_replicate() {
  passes_with WEIR_METHOD=replicate small
}

test_four_lanes() {
  passes_with WEIR_LANES=4 small
}

# Without FMA the bits may differ, but the bounds hold.
test_sse2() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  local name
  for name in facts image math; do
    exits 0 env WEIR_CPU=x86-64 "$programs/test_$name"
  done
  exits 0 env WEIR_CPU=x86-64 "$programs/test_half" arithmetic
}

run_tests
