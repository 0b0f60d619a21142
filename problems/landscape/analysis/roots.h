/* Disjoint sets, in which a root is its own parent. */
#ifndef MO_LANDSCAPE_ANALYSIS_ROOTS_H
#define MO_LANDSCAPE_ANALYSIS_ROOTS_H

#include <stdint.h>

/* Halves the path on its way. */
static inline uint32_t land_root_of(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

#endif
