# The checker.

check_PROGRAMS += %D%/objects
%C%_objects_SOURCES = %D%/objects.c %D%/finding.h
%C%_objects_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_objects_LDADD = $(SUPPORT_LIBS)

check_PROGRAMS += %D%/memory
%C%_memory_SOURCES = %D%/memory.c %D%/finding.h
%C%_memory_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_memory_LDADD = $(SUPPORT_LIBS)

TESTS += %D%/faults.sh %D%/command.sh %D%/objects %D%/memory
EXTRA_DIST += %D%/faults.sh %D%/command.sh %D%/faults

check_PROGRAMS += %D%/sort/sort
# Reports must name its lines, whatever CFLAGS is.
%C%_sort_sort_CFLAGS = $(AM_CFLAGS) -g -fno-optimize-sibling-calls
%C%_sort_sort_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
%C%_sort_sort_LDADD = $(OPENCL_LIBS)

TESTS += %D%/sort.sh
EXTRA_DIST += %D%/sort.sh %D%/oclgrind.sh %D%/sort/mistakes.bash %D%/sort/sort.cl

.PHONY: compare-oclgrind
compare-oclgrind: all %D%/sort/sort$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/%D%/oclgrind.sh
