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
