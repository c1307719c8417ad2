# The checker's run-time.

libweir_la_SOURCES += \
  %D%/access.c \
  %D%/describe.c \
  %D%/findings.c %D%/findings.h \
  %D%/groups.c \
  %D%/inspection.c %D%/inspection.h \
  %D%/lines.c %D%/lines.h \
  %D%/races.c \
  %D%/watch.c %D%/watch.h
