/* Where a search runs: the instruction set, the threads and the device. */
#ifndef MO_BACKEND_H
#define MO_BACKEND_H

#include <metaopt/metaopt.h>

#include "core/arena.h"
#include "core/kernel.h"
#include "core/objective.h"
#include "core/pace.h"

typedef struct mo_backend {
    int device;                 /* or MO_NO_DEVICE */
    uint32_t simd;              /* for the objective */
    uint32_t kernel_simd;       /* for the algorithm; narrower where padding would waste memory */
    mo_device_code device_code; /* the objective's; all NULL where it runs on the host */
    mo_pace pace;
    mo_arena arena;
} mo_backend;

/* Follows the options device, simd and threads for a search of `population` points. */
mo_status mo_backend_choose(mo_backend *backend, const mo_settings *options,
                            mo_objective *objective, size_t population, mo_error *error);

uint32_t mo_simd_detect(void);
const char *mo_simd_name(uint32_t simd);
/* The threads that OMP_NUM_THREADS and the affinity mask allow. */
int mo_threads_available(void);

/* The length of a row or vector of `dimension` coordinates, with its padding. */
size_t mo_backend_padded(const mo_backend *backend, size_t dimension);
/* The stride of a matrix of `rows` points. */
size_t mo_backend_stride(const mo_backend *backend, size_t rows, size_t dimension);
/* A named, zeroed matrix in the arena. */
mo_matrix mo_backend_matrix(mo_backend *backend, const char *name, size_t rows, size_t dimension);
/* The matrix that starts at point `first` of another. */
mo_matrix mo_backend_points_from(const mo_backend *backend, mo_matrix points, size_t first);

/* Runs a kernel over the span and waits for it. `work` is the coordinates that an item touches. */
void mo_backend_launch(const mo_backend *backend, const mo_kernel *kernel, const void *state,
                       mo_span span, size_t work);

#endif
