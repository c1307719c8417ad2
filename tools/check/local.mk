# weir-check.

bin_PROGRAMS += weir-check
weir_check_SOURCES = %D%/main.c %D%/sarif.c %D%/tally.c %D%/tally.h \
  tools/wrapper/wrapper.c tools/wrapper/wrapper.h
DRIVER_FROM_BINDIR = -DDRIVER_FROM_BINDIR='"$(shell realpath -ms --relative-to='$(bindir)' '$(libdir)')"'
weir_check_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tools $(JANSSON_CFLAGS) $(DRIVER_FROM_BINDIR)
weir_check_LDADD = libformat.la $(JANSSON_LIBS)
TIDY_FLAGS += $(JANSSON_CFLAGS) $(DRIVER_FROM_BINDIR)
dist_man_MANS += %D%/weir-check.1
dist_completion_DATA += %D%/completion/weir-check
