/* A stand-in libcuda.so with one sm_90 card. Memory is the host's, and kernels are only named on
 * standard error, so it shows that images load and launch, and nothing about their results. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARP_SIZE = 10, MULTIPROCESSORS = 16, MAJOR_VERSION = 75, MINOR_VERSION = 76 };

#define SUCCEEDS(name)                                                                             \
    int name(void)                                                                                 \
    {                                                                                              \
        return 0;                                                                                  \
    }
#define GIVES(name, type, value)                                                                   \
    int name(type *out)                                                                            \
    {                                                                                              \
        *out = value;                                                                              \
        return 0;                                                                                  \
    }
#define ALLOCATES(name)                                                                            \
    int name(void **out, size_t size)                                                              \
    {                                                                                              \
        *out = calloc(1, size);                                                                    \
        return !*out;                                                                              \
    }
#define COPIES(name)                                                                               \
    int name(void *to, const void *from, size_t size)                                              \
    {                                                                                              \
        memcpy(to, from, size);                                                                    \
        return 0;                                                                                  \
    }

static char handle;
static char globals[4096];

/* clang-format off */
SUCCEEDS(cuInit) SUCCEEDS(cuCtxSetCurrent) SUCCEEDS(cuCtxSetLimit) SUCCEEDS(cuCtxEnablePeerAccess)
SUCCEEDS(cuDeviceCanAccessPeer) SUCCEEDS(cuDevicePrimaryCtxGetState) SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2) SUCCEEDS(cuDevicePrimaryCtxSetFlags_v2) SUCCEEDS(cuEventDestroy)
SUCCEEDS(cuEventRecord) SUCCEEDS(cuEventSynchronize) SUCCEEDS(cuGetErrorString) SUCCEEDS(cuMemMap)
SUCCEEDS(cuMemAddressFree) SUCCEEDS(cuMemAddressReserve) SUCCEEDS(cuMemCreate) SUCCEEDS(cuMemFree_v2)
SUCCEEDS(cuMemFreeAsync) SUCCEEDS(cuMemFreeHost) SUCCEEDS(cuMemGetAllocationGranularity)
SUCCEEDS(cuMemGetInfo) SUCCEEDS(cuMemRelease) SUCCEEDS(cuMemSetAccess) SUCCEEDS(cuMemUnmap)
SUCCEEDS(cuMemcpyPeerAsync) SUCCEEDS(cuStreamDestroy_v2) SUCCEEDS(cuStreamQuery)
SUCCEEDS(cuStreamSynchronize) SUCCEEDS(cuStreamWaitEvent) SUCCEEDS(cuDeviceGetName)
GIVES(cuDeviceGetCount, int, 1) GIVES(cuDeviceGet, int, 0) GIVES(cuCtxGetDevice, int, 0)
GIVES(cuDriverGetVersion, int, 13000) GIVES(cuFuncGetAttribute, int, 1024)
GIVES(cuCtxGetLimit, size_t, 1024) GIVES(cuDeviceTotalMem_v2, size_t, (size_t)80 << 30)
GIVES(cuDevicePrimaryCtxRetain, void *, &handle) GIVES(cuStreamCreate, void *, &handle)
GIVES(cuEventCreate, void *, &handle) GIVES(cuModuleLoadDataEx, void *, &handle)
ALLOCATES(cuMemAlloc_v2) ALLOCATES(cuMemAllocAsync) ALLOCATES(cuMemAllocHost_v2)
ALLOCATES(cuMemAllocManaged)
COPIES(cuMemcpyDtoH_v2) COPIES(cuMemcpyDtoHAsync_v2) COPIES(cuMemcpyHtoD_v2) COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoDAsync_v2)

int cuDeviceGetAttribute(int *value, int attribute)
{
    static const int known[] = {
        [WARP_SIZE] = 32, [MULTIPROCESSORS] = 132, [MAJOR_VERSION] = 9, [MINOR_VERSION] = -1};
    int listed = attribute <= MINOR_VERSION ? known[attribute] : 0;
    *value = listed == 0 ? 2048 : listed + (listed < 0);
    return 0;
}
/* clang-format on */

int cuModuleGetFunction(char **function, void *module, const char *name)
{
    (void)module;
    *function = strdup(name);
    return 0;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, void *module, const char *name)
{
    (void)module;
    *address = globals;
    *size = strstr(name, "device_environment") ? 48 : 16;
    return 0;
}

int cuLaunchKernel(const char *function)
{
    fprintf(stderr, "card runs %s\n", function);
    return 0;
}
