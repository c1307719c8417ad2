# WEIR_RELATIVE_PATHS: defines the path by which the driver finds weircc from its own folder, so
# that an install can be moved.
AC_DEFUN([WEIR_RELATIVE_PATHS], [
  weir_libdir_to_bindir=$(
    test "$prefix" = NONE && prefix=$ac_default_prefix
    test "$exec_prefix" = NONE && exec_prefix=$prefix
    eval "from=\"$libdir\" to=\"$bindir\""
    eval "from=\"$from\" to=\"$to\""
    realpath -ms --relative-to="$from" "$to")
  AC_DEFINE_UNQUOTED([WEIR_LIBDIR_TO_BINDIR], ["$weir_libdir_to_bindir"],
    [The folder of weircc, from the folder of the driver.])
])
