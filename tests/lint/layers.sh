#!/bin/bash
# The lint that keeps includes pointing downwards.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

CHECK=$srcdir/tools/check-layers

make_tree() {
  needs python3
  mkdir -p part/low part/high
  printf '# The lowest first.\nlow base.*\nhigh/\nlow/main.c\n' >part/layers
  touch outside.h part/base.h part/low/low.h part/high/high.h
  printf '#include "%s"\n' base.h low.h outside.h >part/low/low.c
  printf '#include "%s"\n' low/low.h part/base.h >part/high/high.c
  echo '#include "high/high.h"' >part/low/main.c
}

test_includes_from_below_and_beside_pass() {
  make_tree
  exits 0 "$CHECK" part/layers
}

test_an_include_from_above_fails_however_it_is_spelled() {
  make_tree
  local name
  for name in '"high/high.h"' '"part/high/high.h"' '"../high/high.h"' '<high/high.h>'; do
    printf '\n#include %s\n' "$name" >part/low/low.h
    exits 1 "$CHECK" part/layers
    has err '^part/low/low.h:2: error: low includes high.h from high, above it$'
  done
}

test_a_file_in_no_layer_fails() {
  make_tree
  touch part/stray.c
  exits 1 "$CHECK" part/layers
  has err 'part/stray.c: error: it is in no layer'
}

run_tests
