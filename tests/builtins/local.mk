# Tests of the built-in functions.

builtins_tests = \
  %D%/test_facts %D%/test_format %D%/test_half %D%/test_image %D%/test_math %D%/test_printf
builtins_scripts = %D%/extensions.sh %D%/halves.sh %D%/library.sh %D%/methods.sh
check_PROGRAMS += $(builtins_tests)
TESTS += $(builtins_tests) $(builtins_scripts)
EXTRA_DIST += %D%/facts %D%/programs $(builtins_scripts)

%C%_test_facts_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_test_facts_LDADD = $(SUPPORT_LIBS)

%C%_test_half_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_test_half_LDADD = $(SUPPORT_LIBS)

%C%_test_image_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_test_image_LDADD = $(SUPPORT_LIBS)

%C%_test_math_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_test_math_LDADD = $(SUPPORT_LIBS)

%C%_test_printf_CPPFLAGS = $(SUPPORT_CPPFLAGS)
%C%_test_printf_LDADD = $(SUPPORT_LIBS)

%C%_test_format_CPPFLAGS = $(SUPPORT_CPPFLAGS) -I$(srcdir)/lib/CL
%C%_test_format_SOURCES = %D%/test_format.c lib/format/printf.c lib/CL/printf/printer.c
%C%_test_format_LDADD = $(CMOCKA_LIBS)

%D%/programs/halves.c.tidy: %D%/programs/halves.lint.h
