#include "core/device.h"

#ifdef MO_OFFLOAD_TAG

#include <omp.h>

const char *mo_offload_tag(void)
{
    return MO_OFFLOAD_TAG;
}

const char *mo_device_kind(void)
{
    return MO_DEVICE_KIND;
}

int mo_device_count(void)
{
    int count = omp_get_num_devices();
    int fell_back = 0;
    /* With offload disabled the runtime still counts its devices, but runs regions on the host. */
    if (count > 0) {
#pragma omp target parallel device(0) defaultmap(none) map(tofrom : fell_back) num_threads(1)
        fell_back = omp_is_initial_device();
    }
    return fell_back ? 0 : count;
}

void *mo_device_allocate(int device, size_t bytes)
{
    size_t count = bytes / sizeof(uint64_t) + 1;
    uint64_t *words = omp_target_alloc(count * sizeof *words, device);
    if (!words)
        return NULL;
#pragma omp target teams distribute parallel for device(device) defaultmap(none)                   \
    is_device_ptr(words) firstprivate(count)
    for (size_t i = 0; i < count; i++)
        words[i] = 0;
    return words;
}

void mo_device_free(int device, void *memory)
{
    omp_target_free(memory, device);
}

bool mo_device_write(int device, void *to, const void *from, size_t bytes)
{
    return omp_target_memcpy(to, from, bytes, 0, 0, device, omp_get_initial_device()) == 0;
}

bool mo_device_read(int device, void *to, const void *from, size_t bytes)
{
    return omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), device) == 0;
}

#else

const char *mo_offload_tag(void)
{
    return NULL;
}

const char *mo_device_kind(void)
{
    return NULL;
}

int mo_device_count(void)
{
    return 0;
}

void *mo_device_allocate(int device, size_t bytes)
{
    (void)device, (void)bytes;
    return NULL;
}

void mo_device_free(int device, void *memory)
{
    (void)device, (void)memory;
}

bool mo_device_write(int device, void *to, const void *from, size_t bytes)
{
    (void)device, (void)to, (void)from, (void)bytes;
    return false;
}

bool mo_device_read(int device, void *to, const void *from, size_t bytes)
{
    (void)device, (void)to, (void)from, (void)bytes;
    return false;
}

#endif
