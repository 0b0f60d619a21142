/* Memory on an OpenMP device. In a build without offload there is no device to call these with. */
#ifndef MO_DEVICE_H
#define MO_DEVICE_H

#include <stdbool.h>

#include <metaopt/metaopt.h>

/* Zeroed, or NULL. */
void *mo_device_allocate(int device, size_t bytes);
void mo_device_free(int device, void *memory);
bool mo_device_write(int device, void *to, const void *from, size_t bytes);
bool mo_device_read(int device, void *to, const void *from, size_t bytes);

#endif
