# The commands.

EXTRA_PROGRAMS += weircc
weircc_SOURCES = \
  tools/weircc/call.c tools/weircc/call.h \
  tools/weircc/compile.c tools/weircc/compile.h \
  tools/weircc/help.c tools/weircc/help.h \
  tools/weircc/main.c \
  tools/weircc/outputs.c tools/weircc/outputs.h \
  tools/weircc/read.c tools/weircc/read.h
weircc_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
# At a fixed address, LLVM's tables need no relocation when weircc starts.
weircc_LDFLAGS = $(LLVM_LDFLAGS) -no-pie
weircc_LDADD = libcompiler.a libformat.la $(LLVM_LIBS)
# The bridge is C++, and this makes Automake link with the C++ compiler.
nodist_EXTRA_weircc_SOURCES = link-as-c++.cpp
