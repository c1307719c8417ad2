# `make check`. Every test speaks TAP, with one plan: a CMocka program runs one group.
# Tests see the build tree's driver alone, and a cache that starts empty.

TEST_CACHE = $(abs_builddir)/tests/cache.tmp
AM_TESTS_ENVIRONMENT = \
  export OCL_ICD_VENDORS='$(abs_builddir)/weir.icd' WEIR_CACHE_DIR='$(TEST_CACHE)' \
    WEIRCC='$(abs_builddir)/weircc' FILECHECK='$(FILECHECK)' LLVM_BINDIR='$(LLVM_BINDIR)' \
    srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' CC='$(CC)' CXX='$(CXX)' \
    SANITIZER='$(SANITIZER)' CMOCKA_MESSAGE_OUTPUT=TAP;

TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_EXTENSIONS = .sh
LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = bash

EXTRA_DIST += tests/tap.bash

check_DATA += empty-test-cache
.PHONY: empty-test-cache
empty-test-cache:
	$(AM_V_at)rm -rf '$(TEST_CACHE)'
clean-local: empty-test-cache

include tests/support/local.mk
include tests/api/local.mk
include tests/clients/local.mk
include tests/builtins/local.mk
include tests/passes/local.mk
include tests/kernels/local.mk
include tests/compiler/local.mk
include tests/weircc/local.mk
include tests/barriers/local.mk
include tests/spirv/local.mk
include tests/sycl/local.mk
include tests/bench/local.mk
include tests/bench-builds/local.mk
include tests/bench-checker/local.mk
include tests/fuzz/local.mk
include tests/lint/local.mk
include tests/install/local.mk
include tests/aarch64/local.mk
include tests/models/local.mk
include tests/check/local.mk
include tests/audit/local.mk
include tests/profile/local.mk
