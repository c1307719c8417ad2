# shellcheck shell=bash
# What the tests that steer client.c share.

# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

CLIENT=$builddir/tests/compiler/client

# Gives the test a cache of its own, and a copy of the driver whose weircc notes each start in the
# file starts. The number noted is that of the server's process group.
watch_driver() {
  mkdir .libs
  cp "$builddir/.libs/libweir.so" .libs/
  echo "$PWD/.libs/libweir.so" >weir.icd
  printf '#!/bin/sh\necho $$ >>"%s/starts"\nexec "%s" "$@"\n' "$PWD" "$WEIRCC" >weircc
  chmod +x weircc
  : >starts
  export OCL_ICD_VENDORS=$PWD/weir.icd WEIR_CACHE_DIR=$PWD/cache
}

# starts_servers COUNT STEP...
starts_servers() {
  local expected=$1 before
  shift
  before=$(wc -l <starts)
  exits 0 "$CLIENT" "$@"
  same "$(($(wc -l <starts) - before)) servers" "$expected servers"
}

# Writes k.cl: the standard input, then a kernel k that stores an expression of `me`.
kernel_of() {
  {
    cat
    echo "kernel void k(global int *out) { int me = get_local_id(0); out[me] = $1; }"
  } >k.cl
}

# gives VALUES [OPTIONS]: k.cl builds and writes these.
gives() {
  exits 0 "$CLIENT" "options=${2-}" source=k.cl run=k
  has out "^k: $1\$"
}

# is_rejected PATTERN [OPTIONS]
is_rejected() {
  exits 0 "$CLIENT" "options=${2-}" source=k.cl
  has out "$1" '^build: -11$'
}

needs_plain_build() {
  [[ -z ${SANITIZER-} ]] || skip "cannot run under a sanitizer"
}
