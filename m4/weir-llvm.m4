# WEIR_LLVM: finds LLVM 22 with its Clang, lld and FileCheck. Sets
#   LLVM_CPPFLAGS, LLVM_CXXFLAGS, LLVM_LIBS  to build the compiler,
#   LLVM_BINDIR, CLANG, FILECHECK            to build the built-ins and run the tests,
#   LLVM_LIBDIR                              to find the notices of what weircc embeds.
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
  AC_SUBST([LLVM_LIBDIR], [$llvm_libdir])
  AC_SUBST([FILECHECK], [$LLVM_BINDIR/FileCheck])
  AS_IF([test ! -e "$FILECHECK"], [FILECHECK=$("$LLVM_CONFIG" --prefix)/libexec/llvm/FileCheck])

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
  WEIR_LLVM_LIBS
])

# Linked statically, weircc starts several times faster and depends on no package of LLVM's.
AC_DEFUN([WEIR_LLVM_LIBS], [
  AC_ARG_WITH([shared-llvm],
    [AS_HELP_STRING([--with-shared-llvm], [link weircc to LLVM's shared libraries])])
  AS_IF([test "$with_shared_llvm" = yes], [
    llvm_libs="-lclang-cpp -lLLVM"
    AC_DEFINE_UNQUOTED([WEIR_SHARED_LLVM], ["$(realpath "$llvm_libdir/libLLVM.so")"],
      [LLVM's shared library, if weircc loads it.])
  ], [
    WEIR_FILE([$llvm_libdir/libclangCodeGen.a], [libclang-22-dev])
    llvm_libs=
    for part in CodeGen Frontend Options Serialization Parse Sema Analysis AnalysisLifetimeSafety \
        APINotes Edit ASTMatchers AST Lex Support Basic; do
      llvm_libs="$llvm_libs -lclang$part"
    done
    # Debian's llvm-config names Polly, which is in another package and which Weir does not use.
    llvm_libs="$llvm_libs $("$LLVM_CONFIG" --link-static --libs x86 aarch64 lto dtlto option coverage \
      frontenddriver frontendhlsl frontendopenmp | $SED 's/-lPolly[[A-Z]]*//g')"
  ])
  WEIR_FILE([$LLVM_BINDIR/ld.lld], [lld-22])
  # The system's linker takes several times as long over libraries of this size.
  AC_SUBST([LLVM_LDFLAGS], ["-Wc,-B$LLVM_BINDIR -fuse-ld=lld -Wl,--gc-sections -Wl,--as-needed"])
  AC_SUBST([LLVM_LIBS], ["-L$llvm_libdir -llldELF -llldCommon $llvm_libs $ZLIB_LIBS $ZSTD_LIBS"])
])
