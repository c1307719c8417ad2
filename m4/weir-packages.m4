# Checks that name the Debian package to install when they fail.

# WEIR_MISSING(WHAT, PACKAGE)
AC_DEFUN([WEIR_MISSING], [AC_MSG_ERROR([$1 is missing: install the package $2])])

# WEIR_MODULE(PREFIX, PKG-CONFIG-MODULE, PACKAGE): sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([WEIR_MODULE], [PKG_CHECK_MODULES([$1], [$2], [], [WEIR_MISSING([$2], [$3])])])

# WEIR_FILE(PATH, PACKAGE)
AC_DEFUN([WEIR_FILE], [
  AC_MSG_CHECKING([for $1])
  AS_IF([test -e "$1"], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    WEIR_MISSING([$1], [$2])])])
