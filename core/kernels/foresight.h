/* A large population does not fit in the cache, and a row that is picked at random then comes from
 * memory. Kernels ask for such rows ahead of their use, so that the waits overlap. A device hides
 * them behind its other threads. */
#ifndef MO_KERNELS_FORESIGHT_H
#define MO_KERNELS_FORESIGHT_H

#include "core/kernels/variant.h"

enum { MO_ITEMS_AHEAD = 16 };

MO_INLINE bool mo_outgrows_cache(size_t rows, size_t dimension)
{
#ifdef MO_DEVICE_MODULE
    (void)rows, (void)dimension;
    return false;
#else
    const size_t cached_coordinates = 1 << 18;
    return rows * dimension > cached_coordinates;
#endif
}

MO_INLINE bool mo_needs_foresight(size_t rows, size_t dimension)
{
    const size_t longest_row = 256;
    return mo_outgrows_cache(rows, dimension) && dimension <= longest_row;
}

MO_INLINE void mo_foresee(const void *address)
{
#ifdef MO_DEVICE_MODULE
    (void)address;
#else
    __builtin_prefetch(address);
#endif
}

/* The CPU finds the rest of a long row by itself. */
MO_INLINE void mo_foresee_row(mo_row row, size_t dimension)
{
    const size_t line = 8, most = 4 * line, length = dimension < most ? dimension : most;
    for (size_t j = 0; j < length; j += line)
        mo_foresee(row.at + j);
    mo_foresee(row.at + length - 1);
}

/* For rows that are taken in order. The CPU follows those too, but not far enough ahead unless
 * they are short, and so slow. */
MO_INLINE bool mo_needs_onward_foresight(size_t rows, size_t dimension)
{
    const size_t shortest_row = 16;
    return mo_outgrows_cache(rows, dimension) && dimension >= shortest_row;
}

MO_INLINE void mo_foresee_onward(mo_row row, size_t j)
{
    const size_t coordinates_ahead = 256;
    mo_foresee(row.at + j + coordinates_ahead);
}

#endif
