# The conda package: rattler-build build --recipe packaging/conda --channel conda-forge

package:
  name: weir
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - autoreconf --install --force
    - mkdir build-package && cd build-package
    - >-
      ../configure --quiet --prefix="$PREFIX" --with-icd-dir="$PREFIX/etc/OpenCL/vendors"
      LLVM_CONFIG="$PREFIX/bin/llvm-config"
    - make --silent -j"$CPU_COUNT"
    - make --silent install-strip install-notices

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - autoconf
    - automake
    - libtool
    - make
    - pkg-config
  host:
    - clang 22.*
    - clangdev 22.*
    - lld 22.*
    - llvmdev 22.*
    - cmocka
    - jansson
    - libhwloc
    - libxml2-devel
    - ocl-icd
    - opencl-headers
    - sleef
    - spirv-headers
    - xxhash
    - zlib
    - zstd
  # Compiled kernels call SLEEF.
  run:
    - ocl-icd
    - sleef
  # LLVM is linked into weircc, CMocka is for the tests, and only hwloc.pc names libxml2.
  ignore_run_exports:
    from_package: [clang, clangdev, cmocka, libxml2-devel, lld, llvmdev]

tests:
  - script:
      - weircc --version
      - weir-barriers --platform Weir --random 5
      - python -c "import pyopencl; assert 'Weir' in [p.name for p in pyopencl.get_platforms()]"
    requirements:
      run: [pyopencl]

about:
  summary: OpenCL platform for CPUs
