AC_PREREQ([2.69])
AC_INIT([metaopt], [0.1.0])

# Autoconf tidies up with "rm -f core ...", which stumbles over our folder of that name.
rm() {
  for mo_word; do
    shift
    test "$mo_word" = core || set -- "$[]@" "$mo_word"
  done
  command rm "$[]@"
}

AC_CONFIG_SRCDIR([include/metaopt/metaopt.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

MO_OFFLOAD_OPTIONS
AC_PROG_CC
AC_OPENMP
AS_IF([test -z "$OPENMP_CFLAGS"],
      [AC_MSG_ERROR([$CC has no OpenMP; use gcc, or install clang's (Debian: libomp-19-dev)])])
MO_OFFLOAD_FLAGS

AM_PROG_AR
AC_PROG_AWK
AC_PROG_LN_S
LT_INIT([dlopen disable-static])
AS_IF([test "$enable_shared" != yes],
      [AC_MSG_ERROR([problems are plugins, so metaopt cannot be built without shared libraries])])

AC_CHECK_HEADER([ltdl.h], [], [AC_MSG_ERROR([libltdl is missing (Debian: libltdl-dev)])])
AC_SEARCH_LIBS([dladdr], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
                  [AC_MSG_ERROR([Jansson is missing (Debian: libjansson-dev)])])
PKG_CHECK_MODULES([EXPAT], [expat], [], [AC_MSG_ERROR([Expat is missing (Debian: libexpat1-dev)])])
PKG_CHECK_MODULES([LIBMD], [libmd], [], [AC_MSG_ERROR([libmd is missing (Debian: libmd-dev)])])
PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.35], [],
                  [AC_MSG_ERROR([SQLite 3.35 or later is missing (Debian: libsqlite3-dev)])])
PKG_INSTALLDIR
MO_MPI
MO_GDAL
AC_PATH_PROG([PYTHON], [python3], [python3])
AC_ARG_VAR([EMULATOR], [in a cross build, the path of a program that runs ours for the tests])
AM_CONDITIONAL([EMULATED], [test -n "$EMULATOR"])

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test "$host_cpu" = x86_64],
      [mo_simd='baseline, AVX2 and AVX-512, chosen at run time'], [mo_simd=baseline])
AC_MSG_NOTICE([

  metaopt $PACKAGE_VERSION
  prefix    $prefix
  compiler  $CC $CFLAGS
  SIMD      $mo_simd
  offload   ${OFFLOAD_TAG:-none (see --with-offload)}
  MPI       $mo_mpi_summary
  GDAL      $mo_gdal_summary
])
