# The formats that the driver and the compiler share.

noinst_LTLIBRARIES += libformat.la
libformat_la_LIBADD = $(XXHASH_LIBS)
libformat_la_SOURCES = \
  lib/format/codec.c lib/format/codec.h \
  lib/format/container.c \
  lib/format/file.c lib/format/file.h \
  lib/format/old_glibc.h \
  lib/format/owner.c lib/format/owner.h \
  lib/format/printf.c lib/format/printf.h \
  lib/format/profile.c lib/format/profile.h \
  lib/format/spirv.c lib/format/spirv.h \
  lib/format/wire.c lib/format/wire.h
