# Kernels that run, against results from the host's compiler.

check_PROGRAMS += tests/kernels/forms
TESTS += tests/kernels/forms tests/kernels/targets.sh
EXTRA_DIST += tests/kernels/targets.sh
tests_kernels_forms_SOURCES = tests/kernels/forms.c tests/kernels/forms.inc
tests_kernels_forms_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_kernels_forms_LDADD = $(SUPPORT_LIBS)
