# The examples. tests/weircc/ builds the one that is compiled ahead of time.

noinst_PROGRAMS += examples/carried_sum
examples_carried_sum_LDADD = $(OPENCL_LIBS)

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/carried_sum.c examples/carried_sum.cl examples/ranks.c
aheadoftimedir = $(examplesdir)/ahead-of-time
dist_aheadoftime_DATA = \
  examples/ahead-of-time/Makefile examples/ahead-of-time/main.c examples/ahead-of-time/reduce.cl
cmakeexampledir = $(examplesdir)/cmake
dist_cmakeexample_DATA = examples/cmake/CMakeLists.txt examples/cmake/blur.cl examples/cmake/main.c
