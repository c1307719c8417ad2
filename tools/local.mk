# The commands.

bin_PROGRAMS += weircc
weircc_SOURCES = \
  tools/weircc/call.c tools/weircc/call.h \
  tools/weircc/compile.c tools/weircc/compile.h \
  tools/weircc/help.c tools/weircc/help.h \
  tools/weircc/main.c \
  tools/weircc/outputs.c tools/weircc/outputs.h \
  tools/weircc/read.c tools/weircc/read.h
weircc_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
# At a fixed address, LLVM's tables need no relocation when weircc starts.
WEIRCC_PIE = -no-pie
weircc_LDFLAGS = $(LLVM_LDFLAGS) $(WEIRCC_PIE)
weircc_LDADD = libcompiler.a libformat.la $(LLVM_LIBS)
# The bridge is C++, and this makes Automake link with the C++ compiler.
nodist_EXTRA_weircc_SOURCES = link-as-c++.cpp

dist_man_MANS += tools/weircc/weircc.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/weircc/completion/weircc

EXTRA_DIST += .clang-tidy tools/install-packages tools/lint tools/make-deb tools/setup
EXTRA_DIST += tools/check-layers

# tools/lint makes FILE.tidy for each source file. A folder's local.mk may add to TIDY_FLAGS.
TIDY_FLAGS = -I. -isystem lint.tmp -I$(srcdir)/lib/CL -I$(srcdir)/tests -I$(srcdir)/tools $(AM_CPPFLAGS) \
  $(LLVM_CPPFLAGS) $(WARNINGS) -Xclang -analyzer-config -Xclang mode=shallow
%.c.tidy: %.c
	$(LLVM_BINDIR)/clang-tidy --quiet $< -- -std=c11 $(TIDY_FLAGS)
%.cpp.tidy: %.cpp
	$(LLVM_BINDIR)/clang-tidy --quiet --checks='-clang-analyzer-*' $< -- $(LLVM_CXXFLAGS) $(TIDY_FLAGS)

# These programs include the header that weircc makes of a kernel.
examples/ahead-of-time/main.c.tidy: examples/ahead-of-time/reduce.lint.h
examples/cmake/main.c.tidy: examples/cmake/blur.lint.h
examples/cmake/main.c.tidy: TIDY_FLAGS += -fopenmp
tests/weircc/programs/pool.c.tidy: tests/weircc/programs/pool.lint.h
tests/weircc/programs/arguments.c.tidy: tests/weircc/programs/arguments.lint.h
tests/weircc/programs/waves.c.tidy: tests/weircc/programs/waves.lint.h
%.lint.h: %.cl weircc$(EXEEXT)
	$(MKDIR_P) lint.tmp
	./weircc $< -cl-std=CL3.0 -o /dev/null --header lint.tmp/$(*F).h
