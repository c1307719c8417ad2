# The OpenCL C built-ins, compiled to bitcode with $(CLANG).
