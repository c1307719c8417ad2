# Kernels that run, against results from the host's compiler.

kernel_tests = tests/kernels/forms tests/kernels/private tests/kernels/ranges tests/kernels/real_sums
check_PROGRAMS += $(kernel_tests)
TESTS += $(kernel_tests) tests/kernels/targets.sh
EXTRA_DIST += tests/kernels/targets.sh
tests_kernels_forms_SOURCES = tests/kernels/forms.c tests/kernels/forms.inc
tests_kernels_forms_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_kernels_forms_LDADD = $(SUPPORT_LIBS)
tests_kernels_private_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_kernels_private_LDADD = $(SUPPORT_LIBS)
tests_kernels_ranges_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_kernels_ranges_LDADD = $(SUPPORT_LIBS)
tests_kernels_real_sums_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_kernels_real_sums_LDADD = $(SUPPORT_LIBS)
