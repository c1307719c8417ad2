# Tests of the front end, the compile server and the cache, through the driver.

check_PROGRAMS += tests/compiler/client
tests_compiler_client_LDADD = $(OPENCL_LIBS)

check_PROGRAMS += tests/compiler/headers
tests_compiler_headers_CPPFLAGS = $(SUPPORT_CPPFLAGS)
tests_compiler_headers_LDADD = $(SUPPORT_LIBS)
TESTS += tests/compiler/headers

compiler_tests = tests/compiler/cache.sh tests/compiler/frontend.sh tests/compiler/language.sh \
  tests/compiler/server.sh
TESTS += $(compiler_tests)
EXTRA_DIST += $(compiler_tests) tests/compiler/client.bash tests/compiler/stored

# The server's tests, with a thousand builds that must leave its memory flat.
.PHONY: check-soak
check-soak:
	ROUNDS=1000 $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/compiler/server.sh
