/* From rows to the layout that lane-wise objectives take on the CPU. */
#ifndef MO_KERNELS_TRANSPOSE_H
#define MO_KERNELS_TRANSPOSE_H

#include "core/kernel.h"

/* Up to MO_TILE rows become a tile with a lane for each. Spare lanes repeat the last row. */
typedef void mo_tile_code(const double *rows, size_t stride, size_t count, size_t dimension,
                          double *tile);
mo_tile_code MO_CPU_VARIANTS(mo_make_tile);

#endif
