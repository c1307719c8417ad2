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

# Whichever comes first. PoCL needs the system's linker.
works_with_pocl() {
  local pocl='Portable Computing Language'
  cc "$srcdir/tests/install/together.c" -o together -lOpenCL
  exits 0 as_plain_user PATH=/usr/bin ./together Weir "$pocl"
  same "$(cat out)" '64 96 128 32'
  exits 0 as_plain_user PATH=/usr/bin ./together "$pocl" Weir
  same "$(cat out)" '64 96 128 32'
}

# works_from DOCDIR ICD-FOLDER: a plain user runs the installed example, sees Weir beside Debian's
# other drivers, and uses it together with PoCL.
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
  [[ -e $2/pocl.icd && -e $2/mesa.icd ]] || skip 'works alone; needs pocl-opencl-icd, mesa-opencl-icd'
  has out 'Portable Computing Language' 'Clover'
  works_with_pocl
}
