# Tests of the OpenCL API.
