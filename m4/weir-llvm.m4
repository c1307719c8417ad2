# WEIR_LLVM: finds LLVM 22 with its Clang, lld and FileCheck. Sets
#   LLVM_CPPFLAGS, LLVM_CXXFLAGS, LLVM_LIBS  to build the compiler,
#   LLVM_BINDIR, CLANG, FILECHECK            to build the built-ins and run the tests.
AC_DEFUN([WEIR_LLVM], [
  AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of LLVM 22])
  AS_IF([test -z "$LLVM_CONFIG"], [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config])])
  AC_MSG_CHECKING([LLVM's version])
  llvm_version=$("$LLVM_CONFIG" --version 2>/dev/null)
  AC_MSG_RESULT([${llvm_version:-none}])
  AS_CASE([$llvm_version], [22.*], [],
    [WEIR_MISSING([LLVM 22], [llvm-22-dev, or set LLVM_CONFIG])])

  llvm_includedir=$("$LLVM_CONFIG" --includedir)
  llvm_libdir=$("$LLVM_CONFIG" --libdir)
  AC_SUBST([LLVM_BINDIR], [$("$LLVM_CONFIG" --bindir)])
  AC_SUBST([CLANG], [$LLVM_BINDIR/clang])
  AC_SUBST([FILECHECK], [$LLVM_BINDIR/FileCheck])

  WEIR_FILE([$llvm_includedir/llvm-c/Core.h], [llvm-22-dev])
  WEIR_FILE([$CLANG], [clang-22])
  WEIR_FILE([$FILECHECK], [llvm-22-tools])
  WEIR_FILE([$llvm_includedir/clang/Frontend/CompilerInstance.h], [libclang-22-dev])
  WEIR_FILE([$llvm_libdir/libclang-cpp.so], [libclang-cpp22-dev])
  WEIR_FILE([$llvm_libdir/liblldELF.a], [liblld-22-dev])
  AC_SUBST([CLANG_INCLUDEDIR], [$("$CLANG" -print-resource-dir)/include])
  WEIR_FILE([$CLANG_INCLUDEDIR/opencl-c-base.h], [libclang-common-22-dev])
  WEIR_MODULE([ZLIB], [zlib], [zlib1g-dev])
  WEIR_MODULE([ZSTD], [libzstd], [libzstd-dev])

  AC_SUBST([LLVM_CPPFLAGS], ["-isystem $llvm_includedir"])
  LLVM_CXXFLAGS="-std=c++17 -fno-exceptions"
  AS_IF([test "$("$LLVM_CONFIG" --has-rtti)" != YES], [LLVM_CXXFLAGS="$LLVM_CXXFLAGS -fno-rtti"])
  AC_SUBST([LLVM_CXXFLAGS])
  AC_SUBST([LLVM_LIBS],
    ["-L$llvm_libdir -llldELF -llldCommon -lclang-cpp -lLLVM $ZLIB_LIBS $ZSTD_LIBS"])
])
