# shellcheck shell=bash
# What the tests of installing share.

# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

quiet_make() {
  env -u MAKEFLAGS -u MAKELEVEL make -s "$@" >make.log 2>&1 || fail "$(tail -n 30 make.log)"
}

# With no privileges, no PATH to find a compiler or a linker on, and no home.
as_plain_user() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${drop[@]}" env -i PATH=/nowhere OCL_ICD_VENDORS="$OCL_ICD_VENDORS" \
    POCL_CACHE_DIR="$PWD/pocl" "$@"
}

# works_from DOCDIR ICD-FOLDER: a plain user sees Weir beside the system's other drivers, and runs
# the installed example.
works_from() {
  mkdir -m 777 pocl
  cp /etc/OpenCL/vendors/{pocl,mesa}.icd "$2" 2>/dev/null || true
  export OCL_ICD_VENDORS=$2
  cc "$1/examples/carried_sum.c" -o example -lOpenCL
  exits 0 as_plain_user ./example "$1/examples/carried_sum.cl"
  has out 'Weir works'
  needs clinfo
  exits 0 as_plain_user "$(command -v clinfo)" --list
  has out 'Platform #[0-9]: Weir'
  [[ ! -e $2/pocl.icd ]] || has out 'Portable Computing Language'
  [[ ! -e $2/mesa.icd ]] || has out 'Clover'
}
