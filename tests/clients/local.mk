# Other people's programs on Weir. `tools/install-packages clients` installs them.
# CLIENTS picks some, as in `make check-clients CLIENTS='ffmpeg hashcat'`.

EXTRA_DIST += \
  tests/clients/opencv_umat.py tests/clients/piglit-wrong.txt tests/clients/piglit_summary.py \
  tests/clients/pyopencl_algorithms.py tests/clients/run.sh

.PHONY: check-clients check-clients-quick clean-clients
check-clients: all
	$(srcdir)/tests/clients/run.sh weir.icd $(CLIENTS)
check-clients-quick: all
	$(srcdir)/tests/clients/run.sh weir.icd --quick $(CLIENTS)

clean-local: clean-clients
clean-clients:
	rm -rf clients.tmp
