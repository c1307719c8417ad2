# shellcheck shell=bash
# For tests that take a module through the passes one by one, and run it.

# shellcheck source=tests/tap.bash
. "${srcdir:?}/tests/tap.bash"

read -ra PASSES < <("$WEIRCC" --pass '?' 2>&1 | sed 's/.*choices are //; s/,//g')

# write_kernel: makes k.cl of the body on the standard input, for programs/host.c. The body starts
# on line 3, and may call the functions in HELPERS, which is one line.
write_kernel() {
  echo "${HELPERS-}" 'kernel void k(global uint *a, global uint *b, uint five) {'
  echo '  uint l = get_local_id(0), g = get_global_id(1) * get_global_size(0) + get_global_id(0);'
  cat
  echo '}'
} >k.cl

# chain_after PASS OPTION...: takes PASS.ll through each later pass, to a file of that pass's name.
# The last is also finished.ll.
chain_after() {
  local from=$1 pass is_later=
  [[ $from != frontend ]] || is_later=yes
  for pass in "${PASSES[@]}"; do
    if [[ $is_later ]]; then
      "$WEIRCC" "$from.ll" --pass "$pass" -o "$pass.ll" "${@:2}"
      from=$pass
    elif [[ $pass == "$from" ]]; then
      is_later=yes
    fi
  done
  cp "$from.ll" finished.ll
}

# link_host MODULE: makes a program of the module's name without .ll.
link_host() {
  [[ -e host.o ]] || $CC -I"$srcdir/include" -c "$srcdir/tests/passes/programs/host.c"
  "$LLVM_BINDIR/llc" -mcpu=native -relocation-model=pic -filetype=obj "$1" -o module.o
  $CC host.o module.o -o "${1%.ll}"
}
