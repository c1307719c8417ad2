# Tests of installing. Those that build Weir again are left to `make check-packages`.

TESTS += tests/install/install.sh
EXTRA_DIST += tests/install/install.sh tests/install/installed.bash tests/install/packages.sh \
  tests/install/bare.sh tests/install/together.c

.PHONY: check-packages
check-packages:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='tests/install/packages.sh tests/install/bare.sh'
