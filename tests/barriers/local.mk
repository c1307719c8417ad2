# The barrier suite on this build: a seeded part in `make check`, more in `make check-barriers`.

TESTS += tests/barriers/suite.sh tests/barriers/command.sh tests/barriers/gotos.sh
EXTRA_DIST += tests/barriers/suite.sh tests/barriers/cases tests/barriers/warps \
  tests/barriers/command.sh tests/barriers/format-1.cl tests/barriers/format-2.cl \
  tests/barriers/show.c tests/barriers/gotos.sh tests/barriers/gotos.py

# How many random kernels each of the script's runs gets, and the first seed.
BARRIERS_RANDOM = 100
BARRIERS_SEED = 1000
.PHONY: check-barriers
check-barriers: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/barriers/suite.sh $(BARRIERS_RANDOM) $(BARRIERS_SEED)

# COUNT random kernels under the verifying build, in parts that `make -j` runs side by side.
COUNT = 10000
verify_parts = $(addprefix check-verify-,0 1 2 3 4 5 6 7 8 9 10 11)
.PHONY: check-verify $(verify_parts)
check-verify: $(verify_parts)
$(verify_parts): check-verify-%: all
	$(AM_V_at)$(AM_TESTS_ENVIRONMENT) \
	  bash $(srcdir)/tests/barriers/suite.sh --verify $* $(COUNT) $(BARRIERS_SEED)
