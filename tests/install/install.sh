#!/bin/bash
# `make install` and `make uninstall`, from the build tree that is under test.

# shellcheck source=installed.bash
source "${srcdir:?}/tests/install/installed.bash"

test_uninstall_takes_all_that_install_gave() {
  quiet_make -C "$builddir" install DESTDIR="$PWD/root"
  local icd command
  icd=$(find root -name weir.icd)
  same "$(wc -l <"$icd")" 1
  [[ -x "root$(cat "$icd")" ]]
  find root -path '*/bin/*' -printf '%f\n' | while read -r command; do
    [[ -n $(find root -name "$command.1") ]] || fail "$command has no manual page"
  done
  quiet_make -C "$builddir" uninstall DESTDIR="$PWD/root"
  same "$(find root ! -type d)" ''
}

test_the_installed_manual_has_all_that_it_links_to() {
  quiet_make -C "$builddir" install DESTDIR="$PWD/root"
  local page link
  cd "$(find root -path '*/doc/weir')"
  for page in README.md docs/*.md; do
    while read -r link; do
      [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link"
    done < <(sed '/^`\{3\}/,//d' "$page" | grep -oP '\]\(\K(?!https:)[^)#]+' || true)
  done
  has README.md 'docs/checker.md'
}

test_a_moved_install_works_for_a_plain_user() {
  [[ -z ${SANITIZER-} ]] || skip 'cannot run under a sanitizer'
  quiet_make -C "$builddir" install DESTDIR="$PWD/root"
  mkdir vendors
  echo "$PWD/root$(cat "$(find root -name weir.icd)")" >vendors/weir.icd
  works_from "$(find "$PWD/root" -path '*/doc/weir')" "$PWD/vendors"
}

test_the_driver_needs_neither_llvm_nor_cxx() {
  [[ -z ${SANITIZER-} ]] || skip 'a sanitizer brings its own libraries'
  ldd "$builddir/.libs/libweir.so" >libraries
  has libraries hwloc
  lacks libraries 'LLVM|clang|stdc\+\+'
}

test_the_conda_recipe_has_this_version() {
  has "$srcdir/packaging/conda/recipe.yaml" "^  version: $(sed -n 's/^VERSION = //p' "$builddir/Makefile")\$"
}

run_tests
