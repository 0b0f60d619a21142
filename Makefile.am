ACLOCAL_AMFLAGS = -I m4

# Contraction and errno would tie the bits, and sqrt, to the instruction set and to libm.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(srcdir)/include $(LIBMD_CFLAGS) \
	$(OFFLOAD_CPPFLAGS)
AM_CFLAGS = -std=c17 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	$(WERROR_CFLAGS) -ffp-contract=off -fno-math-errno -fvisibility=hidden

pkginclude_HEADERS = include/metaopt/abi.h include/metaopt/algorithm.h include/metaopt/control.h \
	include/metaopt/discrete.h include/metaopt/lanes.h include/metaopt/maths.h \
	include/metaopt/metaopt.h include/metaopt/plugin.h include/metaopt/random.h
detaildir = $(pkgincludedir)/detail
detail_HEADERS = include/metaopt/detail/exact.h include/metaopt/detail/functions.h \
	include/metaopt/detail/vector.h include/metaopt/detail/vectors.h

# The fragments add to these. Kernels are compiled once for each instruction set and the device.
library_sources =
kernel_sources =
target_sources =
noinst_LTLIBRARIES =
BUILT_SOURCES =
nobase_dist_doc_DATA = LICENSE README.md
EXTRA_DIST = CONTRIBUTING.md autogen.sh dev docs scripts ruff.toml metaopt.pc.in
CLEANFILES = metaopt.pc

include core/local.am
include plugins/local.am
include algorithms/local.am
include controller/local.am
include controller/learning/local.am
include problems/local.am
include campaign/local.am
include cli/local.am
include examples/local.am
include bench/local.am
include tests/local.am

lib_LTLIBRARIES = lib/libmetaopt.la
lib_libmetaopt_la_SOURCES = $(library_sources) $(kernel_sources)
lib_libmetaopt_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
lib_libmetaopt_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^mo_' \
	$(OFFLOAD_LDFLAGS)
lib_libmetaopt_la_LIBADD = lib/libpolicy.la lib/libbase.la lib/libdevice.la $(LIBMD_LIBS) -lltdl -lm

noinst_LTLIBRARIES += lib/libdevice.la
lib_libdevice_la_SOURCES = $(target_sources)
lib_libdevice_la_CPPFLAGS = $(AM_CPPFLAGS) -DMO_DEVICE_MODULE
lib_libdevice_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS) $(OFFLOAD_CFLAGS)
if OFFLOAD
lib_libdevice_la_SOURCES += $(kernel_sources)
endif

if X86_64
noinst_LTLIBRARIES += lib/libavx2.la lib/libavx512.la
lib_libavx2_la_SOURCES = $(kernel_sources)
lib_libavx2_la_CFLAGS = $(AM_CFLAGS) -fopenmp-simd -DMO_VARIANT_AVX2 -mavx2
lib_libavx512_la_SOURCES = $(kernel_sources)
lib_libavx512_la_CFLAGS = $(AM_CFLAGS) -fopenmp-simd -DMO_VARIANT_AVX512 -mavx512f -mavx512dq
lib_libmetaopt_la_LIBADD += lib/libavx2.la lib/libavx512.la
endif

# Paths in metaopt.pc start from the file itself, so that an install can be moved.
pkgconfig_DATA = metaopt.pc
fill_pc = sed -e 's|%VERSION%|$(PACKAGE_VERSION)|; s|%TAG%|$(OFFLOAD_TAG)|; s|%CC%|$(CC)|' \
	-e 's|%FLAGS%|$(OPENMP_CFLAGS) $(OFFLOAD_CFLAGS)|' $(srcdir)/metaopt.pc.in
metaopt.pc: metaopt.pc.in Makefile
	$(AM_V_GEN)from_here() { echo "\$${pcfiledir}/$$(realpath -ms --relative-to='$(pkgconfigdir)' "$$1")"; }; \
	$(fill_pc) -e "s|%LIB%|$$(from_here '$(libdir)')|; s|%INCLUDE%|$$(from_here '$(includedir)')|" \
	  -e "s|%COMMAND%|$$(from_here '$(bindir)')/metaopt|" >$@

# The same for the build tree, where the library looks for it.
noinst_DATA = lib/.libs/pkgconfig/metaopt.pc
lib/.libs/pkgconfig/metaopt.pc: metaopt.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) lib/.libs/pkgconfig && $(fill_pc) -e 's|%LIB%|$${pcfiledir}/..|' \
	  -e 's|%INCLUDE%|$(abs_srcdir)/include|; s|%COMMAND%|$(abs_builddir)/metaopt|' >$@

# The manual, beside the README and the examples.
install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) '$(srcdir)'/docs/* '$(DESTDIR)$(docdir)/docs'

uninstall-hook:
	for page in '$(srcdir)'/docs/*; do rm -f '$(DESTDIR)$(docdir)/docs/'"$${page##*/}"; done
