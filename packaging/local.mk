# What `make install` adds to the programs: the ICD file, the headers, pkg-config's file and the
# manual.

pkginclude_HEADERS = \
  include/weir/host.h include/weir/image.h include/weir/launch.h include/weir/range.h
pkgconfig_DATA = weir.pc
EXTRA_DIST += packaging/control.in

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

AM_DISTCHECK_CONFIGURE_FLAGS = --with-icd-dir='$${prefix}/etc/OpenCL/vendors'
