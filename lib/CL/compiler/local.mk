# The driver's side of the compiler: the client of the compile server, and the cache.

libweir_la_LIBADD += $(XXHASH_LIBS)
