/* A random permutation that any thread can index, where a shuffle would be serial. It is a Feistel
 * network on a grid a little larger than the population, applied again to the few cells outside. */
#ifndef MO_CSO_SHUFFLE_H
#define MO_CSO_SHUFFLE_H

#include <metaopt/random.h>

enum { CSO_SHUFFLE_ROUNDS = 6 };

typedef struct cso_shuffle {
    uint32_t count, width, height; /* count <= width * height */
    uint32_t keys[CSO_SHUFFLE_ROUNDS];
} cso_shuffle;

MO_INLINE cso_shuffle cso_shuffle_draw(uint32_t count, uint32_t width, uint32_t height,
                                       mo_random random)
{
    cso_shuffle shuffle = {count, width, height, {0}};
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
    side += (uint32_t)((uint64_t)hash * length >> 32);
    return side < length ? side : side - length;
}

MO_INLINE uint32_t cso_shuffled(const cso_shuffle *shuffle, uint32_t place)
{
    uint32_t row = place / shuffle->width;
    uint32_t column = place % shuffle->width;
    do {
        MO_PRAGMA(GCC unroll 3)
        for (int round = 0; round < CSO_SHUFFLE_ROUNDS; round += 2) {
            column = cso_shuffle_turn(column, shuffle->width, row, shuffle->keys[round]);
            row = cso_shuffle_turn(row, shuffle->height, column, shuffle->keys[round + 1]);
        }
        place = row * shuffle->width + column;
    } while (place >= shuffle->count);
    return place;
}

#endif
