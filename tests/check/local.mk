# The checker.

check_PROGRAMS += %D%/objects
%C%_objects_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_objects_LDADD = $(SUPPORT_LIBS)

TESTS += %D%/faults.sh %D%/command.sh %D%/objects
EXTRA_DIST += %D%/faults.sh %D%/command.sh %D%/faults
