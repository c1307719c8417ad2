#!/bin/bash
# The driver from the outside: its symbols, and its threads under mpirun.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

test_exports_only_what_the_loader_needs() {
  [[ -z ${SANITIZER-} ]] || skip "a sanitizer adds symbols"
  same "$(nm -D --defined-only --just-symbols "$(cat "$OCL_ICD_VENDORS")" | sort | xargs)" \
    "clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR"
}

test_links_no_compiler() {
  objdump -p "$(cat "$OCL_ICD_VENDORS")" >headers
  has headers 'NEEDED.*hwloc'
  lacks headers 'NEEDED.*(LLVM|clang|stdc\+\+|OpenCL)'
}

# Khronos's loader takes nothing but a folder, and Debian's takes one too.
test_the_readme_names_a_folder_that_shows_only_weir() {
  has "$srcdir/README.md" '^OCL_ICD_VENDORS=[$]PWD/build clinfo'
  same "$(echo "$builddir"/*.icd)" "$builddir/weir.icd"
  OCL_ICD_VENDORS=$builddir exits 0 "$builddir/tests/compiler/client" check=1
}

test_sound_command_buffers_have_no_race() {
  WEIR_CHECK=race exits 0 "$builddir/tests/api/command_buffers"
  lacks err 'race:'
}

test_mpi_ranks_stay_on_their_cores() {
  [[ -z ${SANITIZER-} ]] || skip "the example is built without a sanitizer"
  needs mpicc mpirun
  (($(lscpu -p=core | grep -v '^#' | sort -u | wc -l) >= 2 && $(nproc) == $(nproc --all))) ||
    skip "needs two whole cores"
  # Its compiler is the one beside it, and not that of a conda environment.
  PATH=$(dirname "$(type -P mpicc)"):$PATH mpicc "$srcdir/examples/ranks.c" -o ranks -lOpenCL
  exits 0 mpirun --allow-run-as-root --mca btl self,vader -n 2 --bind-to core ./ranks
  local count=$((2 << 16))
  has out "^sum of squares: $(((count - 1) * count * (2 * count - 1) / 6))$"
  same "$(grep -c '^rank' out)" 2
  # Each has as many threads as CPUs, and no CPU is open to both.
  same "$(awk '/^rank/ && $3 != NF - 7' out)" ""
  same "$(sed -n 's/^rank.*CPUs //p' out | tr ' ' '\n' | sort | uniq -d)" ""
}

run_tests
