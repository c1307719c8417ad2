# The checker's instrumenting pass.

libcompiler_a_SOURCES += \
  %D%/accesses.c %D%/check.h %D%/checker.h %D%/checks.c %D%/origins.c %D%/table.c
