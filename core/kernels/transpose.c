#include "core/kernels/transpose.h"

#include "core/kernels/variant.h"

#ifndef MO_DEVICE_MODULE /* a device's layout already has a lane for each point */

#if MO_LANES >= 4
/* Two coordinates of four rows. Loading halves leaves one shuffle for each vector stored. */
MO_INLINE void transpose_pair(const double *const row[4], size_t j, double *lanes)
{
    __m256d even = _mm256_loadu2_m128d(row[2] + j, row[0] + j);
    __m256d odd = _mm256_loadu2_m128d(row[3] + j, row[1] + j);
    mo_store_v4(lanes + j * MO_TILE, _mm256_unpacklo_pd(even, odd));
    mo_store_v4(lanes + (j + 1) * MO_TILE, _mm256_unpackhi_pd(even, odd));
}
#else
MO_INLINE void transpose_pair(const double *const row[4], size_t j, double *lanes)
{
    for (size_t k = j; k < j + 2; k++) {
        mo_store_v2(lanes + k * MO_TILE, (mo_v2){row[0][k], row[1][k]});
        mo_store_v2(lanes + k * MO_TILE + 2, (mo_v2){row[2][k], row[3][k]});
    }
}
#endif

void MO_VARIANT(mo_make_tile)(const double *rows, size_t stride, size_t count, size_t dimension,
                              double *tile)
{
    const double *row[MO_TILE];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < MO_TILE; lane++)
        row[lane] = rows + (lane < count ? lane : count - 1) * stride;
    size_t j = 0;
    for (; j + 2 <= dimension; j += 2) {
        transpose_pair(row, j, tile);
        transpose_pair(row + 4, j, tile + 4);
    }
    if (j < dimension) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < MO_TILE; lane++)
            tile[j * MO_TILE + lane] = row[lane][j];
    }
}

#endif
