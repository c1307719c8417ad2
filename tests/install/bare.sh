#!/bin/bash
# Each package in a root that has no compiler and no LLVM, as a plain user: the .deb in a minimal
# Debian, and the tarball and the conda package with nothing but glibc 2.28.
# It builds whichever of them the folder PACKAGES lacks. DEBIAN_ROOT may name a root to copy.

# shellcheck source=installed.bash
source "${srcdir:?}/tests/install/installed.bash"

# package PATTERN COMMAND...: prints the path of the package, after COMMAND has made it if need be.
package() {
  local folder=${PACKAGES:-$PWD}
  if [[ -z $(find "$folder" -name "$1") ]]; then
    (cd "$folder" && env -u MAKEFLAGS -u CC -u CXX "${@:2}") >package.log 2>&1 ||
      fail "$(tail -n 30 package.log)" || return
  fi
  find "$folder" -name "$1" -print -quit
}

needs_a_root() {
  ((EUID == 0)) || skip 'needs to be root'
  unshare --mount true || skip 'needs a mount namespace'
}

# inside [NAME=VALUE]... COMMAND...
inside() {
  local settings=()
  while [[ $1 == *=* ]]; do
    settings+=("$1")
    shift
  done
  unshare --mount --mount-proc=root/proc env -i "${settings[@]}" \
    "$(command -v chroot)" --userspec=65534:65534 root "$@"
}

make_root_of_glibc() {
  needs micromamba
  local sysroot
  sysroot=$("$srcdir/tools/conda-env" cc -print-sysroot | tail -n 1)
  mkdir -p root/{dev,lib64,proc,tmp}
  cp -P "$sysroot"/lib64/*.so* root/lib64
  ln -s lib64 root/lib
  [[ -e root/lib64/libc-2.28.so ]]
  cp -a /dev/null root/dev
  chmod 1777 root/tmp
}

# works BINDIR [NAME=VALUE]...
works() {
  local bindir=$1 kernel
  shift
  "$srcdir/tools/conda-env" cc "$srcdir/examples/carried_sum.c" -o root/example -lOpenCL 2>cc.log
  cp "$srcdir/examples/carried_sum.cl" root/sum.cl
  sed 's/10 \* (me + 1)/rint(10 * tgamma(asinh(sinh(me + 2.0))))/' root/sum.cl >root/math.cl
  sed '10d' root/sum.cl >root/race.cl
  has root/math.cl tgamma
  for kernel in sum math; do
    exits 0 inside "$@" /example /$kernel.cl
    has out 'Weir works'
  done
  exits 0 inside "$@" "$bindir/weir-check" /example /sum.cl
  inside "$@" "$bindir/weir-check" /example /race.cl >out 2>&1 && fail 'the race was not found'
  has out race
  exits 0 inside "$@" "$bindir/weir-profile" -o /tmp/profile.json /example /sum.cl
  has err 'carried_sum$'
  exits 0 inside "$@" "$bindir/weircc" /math.cl -o /tmp/math.so --header /tmp/math.h
  has root/tmp/math.so libsleef
  exits 0 inside "$@" "$bindir/weir-barriers" --platform Weir --random 2
}

test_the_deb() {
  needs_a_root
  needs debootstrap lintian micromamba
  local deb
  deb=$(package 'weir_*.deb' "$srcdir/tools/make-deb")
  exits 0 lintian --allow-root --fail-on error,warning "$deb"
  if [[ ${DEBIAN_ROOT-} ]]; then
    cp -a "$DEBIAN_ROOT" root
  else
    exits 0 debootstrap --variant=minbase bookworm root
  fi
  cp "$deb" root/weir.deb
  exits 0 chroot root apt-get install -qq -y --no-install-recommends /weir.deb
  chroot root dpkg-query --show >installed
  lacks installed '^(lib)?(clang|llvm|lld|binutils)|^gcc(-[0-9]+)?\s'
  zcat root/usr/share/doc/weir/NOTICES.gz >notices
  has notices '== llvm-22-dev' '== liblld-22' '== spirv-headers' 'Apache'
  works /usr/bin
}

test_the_tarball() {
  needs_a_root
  make_root_of_glibc
  local tarball home='/a folder'
  tarball=$(package 'weir-*-linux-*.tar.gz' "$srcdir/tools/make-tarball")
  mkdir "root$home"
  tar -xf "$tarball" -C "root$home" --strip-components=1
  has "root$home/share/doc/weir/NOTICES" '== llvmdev' '== sleef' '== libhwloc'
  works "$home/bin" OCL_ICD_VENDORS="$home/etc/OpenCL/vendors" LD_LIBRARY_PATH="$home/lib"

  mv "root$home" moved
  # shellcheck source=/dev/null
  source moved/activate
  cc moved/share/doc/weir/examples/carried_sum.c -o example -lOpenCL
  exits 0 ./example root/math.cl
  cp -r moved/share/doc/weir/examples/ahead-of-time .
  WEIRCC=weircc quiet_make -C ahead-of-time
  ahead-of-time/reduce
  exits 0 cmake -S moved/share/doc/weir/examples/cmake -B made
  has made/CMakeCache.txt "$PWD/moved/lib/libsleef"
  quiet_make -C made
  made/blur
}

test_the_conda_package() {
  needs_a_root
  needs rattler-build
  make_root_of_glibc
  local file prefix=$PWD/environment
  file=$(package 'weir-*.conda' \
    rattler-build build --recipe "$srcdir/packaging/conda" --channel conda-forge)
  exits 0 micromamba create --yes --prefix "$prefix" --override-channels \
    --channel "${file%/*/*}" --channel conda-forge weir pyopencl
  ls "$prefix/conda-meta" >installed
  lacks installed 'clang|llvm[0-9d]|^lld|^gcc|binutils'
  has "$prefix/share/doc/weir/NOTICES" '== llvmdev' '== lld'
  mkdir -p "root$PWD"
  mv "$prefix" "root$PWD"
  exits 0 inside "$prefix/bin/python" -c 'import pyopencl; print(pyopencl.get_platforms())'
  has out Weir
  works "$prefix/bin" LD_LIBRARY_PATH="$prefix/lib"
}

run_tests
