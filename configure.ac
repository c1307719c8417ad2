AC_PREREQ([2.71])
AC_INIT([Weir], [0.1.0], [], [weir])
AC_CONFIG_SRCDIR([include/weir/launch.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AC_PROG_SED
AM_PROG_AS
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
LT_INIT([disable-static])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing: install the package pkgconf])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
AS_IF([test -z "$PKG_CONFIG"], [WEIR_MISSING([pkg-config], [pkgconf])])
WEIR_LLVM
WEIR_MODULE([HWLOC], [hwloc >= 2.8], [libhwloc-dev])
WEIR_MODULE([OPENCL], [OpenCL], [ocl-icd-opencl-dev])
WEIR_MODULE([SLEEF], [sleef], [libsleef-dev])
AC_CHECK_HEADER([spirv/unified1/spirv.h], [], [WEIR_MISSING([spirv.h], [spirv-headers])])
WEIR_MODULE([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
WEIR_MODULE([JANSSON], [jansson], [libjansson-dev])
WEIR_MODULE([CMOCKA], [cmocka], [libcmocka-dev])

# Before glibc 2.34 this is in a library of its own, and before 2.35 libmvec has few functions.
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_LIB([mvec], [_ZGVdN8v_sinhf], [has_libmvec=1], [has_libmvec=0], [-lm])
AC_DEFINE_UNQUOTED([WEIR_HAS_LIBMVEC], [$has_libmvec], [Whether kernels may call glibc's libmvec.])

AC_ARG_WITH([icd-dir],
  [AS_HELP_STRING([--with-icd-dir=DIR],
    [where weir.icd goes @<:@/etc/OpenCL/vendors, where the ICD loader looks@:>@])],
  [icddir=$withval], [icddir=/etc/OpenCL/vendors])
AS_CASE([$icddir], [yes|no|''], [AC_MSG_ERROR([--with-icd-dir needs a folder])])
AC_SUBST([icddir])

WEIR_RELATIVE_PATHS

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--disable-werror], [let the build go on after a compiler's warning])])
AS_IF([test "$enable_werror" != no], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizer],
  [AS_HELP_STRING([--enable-sanitizer=LIST], [build with address,undefined or with thread])],
  [AC_SUBST([SANITIZER], [$enableval])
   CFLAGS="$CFLAGS -fsanitize=$enableval -fno-sanitize-recover=all -fno-omit-frame-pointer"
   LDFLAGS="$LDFLAGS -fsanitize=$enableval"])

AC_CONFIG_FILES([Makefile weir.pc:packaging/weir.pc.in])
AC_OUTPUT
