# The linking of built-ins: additions to libcompiler_a_SOURCES.
