#!/bin/bash
# Builds and installs Weir anew from a .deb, from the source tarball and from a clone, and runs each with
# its source and build trees gone. `make check-packages` runs this; it takes several minutes.

# shellcheck source=installed.bash
source "${srcdir:?}/tests/install/installed.bash"

unpack_tarball() {
  quiet_make -C "$builddir" dist
  mkdir source
  tar -xf "$builddir"/weir-*.tar.gz -C source --strip-components=1
  rm "$builddir"/weir-*.tar.gz
}

installs_and_works() {
  (cd source && ./configure --quiet --prefix="$OLDPWD/prefix" --with-icd-dir="$OLDPWD/vendors")
  quiet_make -C source -j"$(nproc)" install
  rm -rf source
  works_from "$PWD/prefix/share/doc/weir" "$PWD/vendors"
}

test_from_a_clone() {
  [[ -e $srcdir/.git ]] || skip 'needs a git repository'
  git clone -q "file://$srcdir" source
  autoreconf --install source 2>autoreconf.log
  installs_and_works
}

test_from_the_tarball() {
  unpack_tarball
  installs_and_works
}

# The package is unpacked and not installed, so that the test leaves the system alone.
test_from_the_deb() {
  needs dpkg-deb
  unpack_tarball
  source/tools/make-deb >deb.log 2>&1 || fail "$(tail deb.log)"
  rm -rf source
  dpkg-deb --field weir_*.deb Depends >depends
  has depends libhwloc libsleef3
  lacks depends '-dev|clang|llvm|lld|binutils|gcc-[0-9]'
  apt-get install --simulate -qq ./weir_*.deb >/dev/null
  dpkg-deb --extract weir_*.deb root
  sed -i "s|^|$PWD/root|" root/etc/OpenCL/vendors/weir.icd
  works_from "$PWD/root/usr/share/doc/weir" "$PWD/root/etc/OpenCL/vendors"
}

run_tests
