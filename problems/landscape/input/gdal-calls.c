#include "problems/landscape/input/gdal-calls.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *library;
static char fault[500];

static void load(void)
{
    /* The loader's own search comes first, as for a library that is linked. Trying a file that is
     * not there would replace its reason for failing. */
    const char *built_with = GDAL_FOLDER "/" GDAL_SONAME;
    library = dlopen(GDAL_SONAME, RTLD_LAZY | RTLD_LOCAL);
    if (!library && access(built_with, F_OK) == 0)
        library = dlopen(built_with, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        snprintf(fault, sizeof fault, "%s", dlerror());
        return;
    }
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALAllRegister();
    CPLPopErrorHandler();
}

const char *land_gdal_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return library ? NULL : fault;
}

void *land_gdal_find(const char *name)
{
    return dlsym(library, name);
}
