# Code that several tests share. A CMocka program that runs on Weir needs only:
#   check_PROGRAMS += tests/x/name
#   TESTS += tests/x/name
#   tests_x_name_CPPFLAGS = $(SUPPORT_CPPFLAGS)
#   tests_x_name_LDADD = $(SUPPORT_LIBS)

# CMocka 2 deprecates assertions for which version 1 has no successors.
SUPPORT_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CMOCKA_CFLAGS) $(OPENCL_CFLAGS) \
  -Wno-deprecated-declarations
SUPPORT_LIBS = tests/support/libsupport.a $(CMOCKA_LIBS) $(OPENCL_LIBS) -lm

check_LIBRARIES += tests/support/libsupport.a
tests_support_libsupport_a_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_support_libsupport_a_SOURCES = \
  tests/support/process.c tests/support/process.h \
  tests/support/support.c tests/support/support.h
