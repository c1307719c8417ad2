# `make bench`: this build beside other platforms. BENCH_PEERS names their ICD files, each as FILE
# or NAME=FILE, and BENCH_ONLY some kernels or groups.
# `make bench-plans`: the planner's choice for each kernel beside its other candidates.
# BENCH_LANES is the floats in a vector, for when WEIR_CPU names a narrower CPU than this one.

check_PROGRAMS += weir-bench
weir_bench_SOURCES = \
  tests/bench/barrier_workloads.c \
  tests/bench/cliff_workloads.c \
  tests/bench/feature_workloads.c \
  tests/bench/flat_workloads.c \
  tests/bench/job.c \
  tests/bench/job.h \
  tests/bench/main.c \
  tests/bench/plans.c \
  tests/bench/plans.h \
  tests/bench/runner.c \
  tests/bench/runner.h
KERNEL_FOLDER = -DKERNEL_FOLDER='"$(abs_srcdir)/tests/bench/kernels"'
weir_bench_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS) $(KERNEL_FOLDER)
TIDY_FLAGS += $(KERNEL_FOLDER)
weir_bench_LDADD = $(OPENCL_LIBS) -lm
EXTRA_DIST += tests/bench/kernels

BENCH_PEERS = $(filter-out %/weir.icd,$(wildcard /etc/OpenCL/vendors/*.icd))
.PHONY: bench bench-plans
bench: all weir-bench$(EXEEXT)
	./weir-bench weir.icd $(BENCH_PEERS) $(BENCH_ONLY)
bench-plans: all weir-bench$(EXEEXT)
	./weir-bench --plans $(BENCH_LANES:%=--lanes %) weir.icd $(BENCH_ONLY)
