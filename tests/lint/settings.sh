#!/bin/bash
# That the manual keeps up with the environment variables.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

test_every_variable_that_is_read_is_listed() {
  local name
  grep -rhoE --include='*.c' '(getenv|read_[a-z_]+|keep_[a-z]+)\("[A-Z_]+"' \
    "$srcdir/lib" "$srcdir/tools" | cut -d '"' -f 2 | sort -u >names
  has names '^WEIR_THREADS$' '^TMPDIR$'
  while read -r name; do
    has "$srcdir/docs/settings.md" "^\\| [^|]*\`$name\`"
  done <names
}

run_tests
