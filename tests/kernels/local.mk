# Tests that run kernels.
