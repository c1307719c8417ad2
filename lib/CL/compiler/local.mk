# The driver's side of the compiler: the client of the compile server, and the cache.

libweir_la_LIBADD += libformat.la
libweir_la_SOURCES += \
  lib/CL/cache/cache.c lib/CL/cache/cache.h \
  lib/CL/cache/entry.c lib/CL/cache/entry.h \
  lib/CL/cache/trim.c lib/CL/cache/trim.h \
  lib/CL/compiler/build.c \
  lib/CL/compiler/compiler.h \
  lib/CL/compiler/descriptor.h \
  lib/CL/compiler/fetch.c lib/CL/compiler/fetch.h \
  lib/CL/compiler/key.c lib/CL/compiler/key.h \
  lib/CL/compiler/load.c \
  lib/CL/compiler/server.c lib/CL/compiler/server.h \
  lib/CL/compiler/spawn.c lib/CL/compiler/spawn.h \
  lib/CL/compiler/ticket.h
