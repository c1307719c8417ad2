# The checker's run-time.

libweir_la_SOURCES += \
  %D%/access.c %D%/access.h \
  %D%/copies.c \
  %D%/describe.c \
  %D%/footprint.c %D%/footprint.h \
  %D%/groups.c \
  %D%/inspection.c %D%/inspection.h \
  %D%/names.c %D%/names.h \
  %D%/races.c \
  %D%/site_cache.c \
  %D%/values.c %D%/values.h \
  %D%/watch.c %D%/watch.h
