# The checker's run-time.

libweir_la_SOURCES += \
  %D%/access.c \
  %D%/describe.c \
  %D%/footprint.c %D%/footprint.h \
  %D%/groups.c \
  %D%/inspection.c %D%/inspection.h \
  %D%/races.c \
  %D%/watch.c %D%/watch.h
