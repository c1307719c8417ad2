# The checker's instrumenting pass.

libcompiler_a_SOURCES += \
  %D%/accesses.c %D%/check.h %D%/checker.h %D%/checks.c %D%/definedness.c %D%/markers.c \
  %D%/masks.c %D%/masks.h %D%/origins.c %D%/pixels.c %D%/table.c %D%/types.c %D%/variables.c
