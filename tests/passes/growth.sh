#!/bin/bash
# Code grows with the number of barriers, not with the number of paths among them.
# shellcheck source=tests/tap.bash
. "${srcdir:?}/tests/tap.bash"

# size_with COUNT CONDITION: the lines of IR for that many barriers, each under the condition.
size_with() {
  local i
  {
    echo 'kernel void k(global uint *out, uint m) {'
    echo '  local uint t[64]; uint l = get_local_id(0), v = out[l];'
    for ((i = 0; i < $1; i += 2)); do
      echo "  if (${2//I/$i}) { t[l] = v; barrier(1); v += t[63 - l]; barrier(1); } v ^= $i;"
    done
    echo '  out[l] = v; }'
  } >k.cl
  "$WEIRCC" k.cl --local-size=64 --emit=llvm -o - | wc -l
}

grows_linearly() {
  local few many
  few=$(size_with 20 "$1")
  many=$(size_with 200 "$1")
  ((few > 50 && many > 3 * few && many <= 11 * few)) || fail "from $few lines to $many"
}

test_uniform_conditions() {
  grows_linearly 'm >> (I % 32) & 1'
}

test_conditions_uniform_only_at_run_time() {
  grows_linearly 'l < m + I'
}

run_tests
