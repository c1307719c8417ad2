# What `make install` adds to the programs: the ICD file, the headers, the files for pkg-config and
# CMake, and the manual.

pkginclude_HEADERS = \
  include/weir/host.h include/weir/image.h include/weir/launch.h include/weir/range.h \
  include/weir/threads.h
pkgconfig_DATA = weir.pc
EXTRA_DIST += packaging/conda packaging/debian packaging/notices packaging/tarball \
  tools/conda-env tools/make-tarball

cmakedir = $(datadir)/cmake/Weir
cmake_DATA = packaging/cmake/WeirConfig.cmake packaging/cmake/WeirConfigVersion.cmake
dist_cmake_DATA = packaging/cmake/WeirKernels.cmake
EXTRA_DIST += $(cmake_DATA:=.in)
CLEANFILES += $(cmake_DATA)
from_cmakedir = $$(realpath -ms --relative-to='$(cmakedir)' '$(1)')
$(cmake_DATA): %: %.in Makefile
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SED) -e 's|[@]VERSION@|$(VERSION)|' \
	  -e "s|[@]BINDIR@|$(call from_cmakedir,$(bindir))|" \
	  -e "s|[@]LIBDIR@|$(call from_cmakedir,$(libdir))|" \
	  -e "s|[@]INCLUDEDIR@|$(call from_cmakedir,$(includedir))|" $< > $@

doc_DATA = README.md
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*.md)
figuresdir = $(manualdir)/images
figures_DATA = $(wildcard $(srcdir)/docs/images/*.svg)

# The loader opens the driver by its path, and nothing links to it.
install-exec-hook:
	rm -f '$(DESTDIR)$(libdir)/libweir.la'

install-data-local:
	$(MKDIR_P) -m 755 '$(DESTDIR)$(icddir)'
	echo '$(libdir)/libweir.so' > '$(DESTDIR)$(icddir)/weir.icd'
	chmod 644 '$(DESTDIR)$(icddir)/weir.icd'

uninstall-local:
	rm -f '$(DESTDIR)$(icddir)/weir.icd' '$(DESTDIR)$(libdir)/libweir.so'

# For packages: the notices of what weircc embeds, and of the files in BUNDLED.
embedded_headers = CL/cl.h spirv/unified1/spirv.h
embedded_files = $(addprefix $(LLVM_LIBDIR)/,libLLVMCore.a libclangBasic.a liblldELF.a) \
  $(CLANG_INCLUDEDIR)/opencl-c-base.h $(filter $(addprefix %/,$(embedded_headers)),$(shell \
    $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) -M -xc $(addprefix -include ,$(embedded_headers)) /dev/null))
.PHONY: install-notices
install-notices:
	$(MKDIR_P) '$(DESTDIR)$(docdir)'
	$(srcdir)/packaging/notices $(embedded_files) $(BUNDLED) > '$(DESTDIR)$(docdir)/NOTICES'

AM_DISTCHECK_CONFIGURE_FLAGS = --with-icd-dir='$${prefix}/etc/OpenCL/vendors'
