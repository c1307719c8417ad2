# weir-barriers, and the named cases that are installed with it.

bin_PROGRAMS += weir-barriers
weir_barriers_SOURCES = \
  tools/barriers/case.c \
  tools/barriers/case.h \
  tools/barriers/catalogue.c \
  tools/barriers/catalogue.h \
  tools/barriers/device.c \
  tools/barriers/device.h \
  tools/barriers/execute.c \
  tools/barriers/guard.c \
  tools/barriers/guard.h \
  tools/barriers/main.c \
  tools/barriers/noise.h \
  tools/barriers/options.c \
  tools/barriers/options.h \
  tools/barriers/random/calls.c \
  tools/barriers/random/collectives.c \
  tools/barriers/random/evaluate.c \
  tools/barriers/random/export.c \
  tools/barriers/random/expressions.c \
  tools/barriers/random/generate.c \
  tools/barriers/random/generator.h \
  tools/barriers/random/idioms.c \
  tools/barriers/random/indices.c \
  tools/barriers/random/launch.c \
  tools/barriers/random/link.c \
  tools/barriers/random/loops.c \
  tools/barriers/random/matrices.c \
  tools/barriers/random/memory.c \
  tools/barriers/random/objects.c \
  tools/barriers/random/oracle.c \
  tools/barriers/random/oracle.h \
  tools/barriers/random/print.c \
  tools/barriers/random/print.h \
  tools/barriers/random/print_declarations.c \
  tools/barriers/random/random.h \
  tools/barriers/random/repair.c \
  tools/barriers/random/shrink.c \
  tools/barriers/random/statements.c \
  tools/barriers/random/tree.c \
  tools/barriers/random/tree.h \
  tools/barriers/random/usage.c \
  tools/barriers/report.c \
  tools/barriers/report.h \
  tools/barriers/spirv.c \
  tools/barriers/spirv.h \
  tools/barriers/values.c \
  tools/barriers/values.h \
  tools/barriers/worker.c \
  tools/barriers/worker.h
CASES_FROM_BINDIR = \
  -DCASES_FROM_BINDIR='"$(shell realpath -ms --relative-to='$(bindir)' '$(barriercasesdir)')"'
weir_barriers_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS) $(CASES_FROM_BINDIR)
TIDY_FLAGS += $(CASES_FROM_BINDIR)
weir_barriers_LDADD = $(OPENCL_LIBS) -lm
dist_man_MANS += tools/barriers/weir-barriers.1
dist_completion_DATA += tools/barriers/completion/weir-barriers

# A new case needs only its file.
barriercasesdir = $(pkgdatadir)/barriers
barriercases_DATA = $(wildcard $(srcdir)/tests/barriers/cases/*.cl)

noinst_DATA += barrier-cases
CLEANFILES += barrier-cases
barrier-cases:
	$(AM_V_GEN)ln -sfn '$(abs_srcdir)/tests/barriers/cases' $@
