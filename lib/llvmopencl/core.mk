# The analyses and passes of the compiler: additions to libcompiler_a_SOURCES.
