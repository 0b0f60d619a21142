/* A random permutation that any thread can index, where a shuffle would be serial. It is a Feistel
 * network on a grid a little larger than the population, applied again to the few cells outside. */
#ifndef MO_CSO_SHUFFLE_H
#define MO_CSO_SHUFFLE_H

#include <metaopt/random.h>

enum { CSO_SHUFFLE_ROUNDS = 6 };

/* The smallest near-square of at least `count` cells. */
typedef struct cso_grid {
    uint32_t count, width, height;
} cso_grid;

MO_INLINE cso_grid cso_grid_for(uint32_t count)
{
    uint32_t width = 1;
    while (width * width < count)
        width++;
    return (cso_grid){count, width, (count + width - 1) / width};
}

typedef struct cso_shuffle {
    uint32_t count, width, height;
    uint32_t keys[CSO_SHUFFLE_ROUNDS];
} cso_shuffle;

MO_INLINE cso_shuffle cso_shuffle_draw(cso_grid grid, mo_random random)
{
    cso_shuffle shuffle = {grid.count, grid.width, grid.height, {0}};
    MO_PRAGMA(GCC unroll 6)
    for (int round = 0; round < CSO_SHUFFLE_ROUNDS; round++)
        shuffle.keys[round] = mo_random_next(&random);
    return shuffle;
}

/* `side` moved on, around `length`, by a hash of the other side. */
MO_INLINE uint32_t cso_shuffle_turn(uint32_t side, uint32_t length, uint32_t other, uint32_t key)
{
    uint32_t hash = (other ^ key) * 0x9e3779b1U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    side += (hash >> 16) * length >> 16; /* a side is below 2^16 */
    return side < side - length ? side : side - length;
}

MO_INLINE uint32_t cso_shuffle_once(const cso_shuffle *shuffle, uint32_t cell)
{
    /* Exact for cells below 2^31, and unlike a division of integers it has a vector form. */
    uint32_t row = (uint32_t)(int32_t)((double)(int32_t)cell / shuffle->width);
    uint32_t column = cell - row * shuffle->width;
    MO_PRAGMA(GCC unroll 3)
    for (int round = 0; round < CSO_SHUFFLE_ROUNDS; round += 2) {
        column = cso_shuffle_turn(column, shuffle->width, row, shuffle->keys[round]);
        row = cso_shuffle_turn(row, shuffle->height, column, shuffle->keys[round + 1]);
    }
    return row * shuffle->width + column;
}

/* From the cell that cso_shuffle_once gave, on to one within the population. */
MO_INLINE uint32_t cso_shuffle_finish(const cso_shuffle *shuffle, uint32_t cell)
{
    while (cell >= shuffle->count)
        cell = cso_shuffle_once(shuffle, cell);
    return cell;
}

#endif
