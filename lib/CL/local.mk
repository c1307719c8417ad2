# The driver, and the files that point the ICD loader at it.

lib_LTLIBRARIES += libweir.la
libweir_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib/CL $(HWLOC_CFLAGS) $(OPENCL_CFLAGS)
libweir_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,-z,nodelete -Wl,-Bsymbolic
libweir_la_LIBADD = $(HWLOC_LIBS) -lm
libweir_la_SOURCES =

noinst_DATA += weir.icd
CLEANFILES += weir.icd
weir.icd: Makefile
	$(AM_V_GEN)echo '$(abs_builddir)/.libs/libweir.so' > $@
