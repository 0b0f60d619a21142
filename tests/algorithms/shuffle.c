#include <math.h>
#include <string.h>

#include "algorithms/cso/shuffle.h"
#include "tests/support/tap.h"

enum { MOST = 300 };

static void draw(uint32_t count, uint64_t generation, uint32_t *order)
{
    cso_shuffle shuffle =
        cso_shuffle_draw(cso_grid_for(count), mo_random_stream(count, generation));
    for (uint32_t place = 0; place < count; place++)
        order[place] = cso_shuffle_finish(&shuffle, cso_shuffle_once(&shuffle, place));
}

static void every_particle_appears_once(void)
{
    for (uint32_t count = 2; count <= MOST; count++) {
        uint32_t order[MOST];
        int seen[MOST] = {0};
        draw(count, 1, order);
        for (uint32_t place = 0; place < count; place++)
            CHECK(order[place] < count && seen[order[place]]++ == 0);
    }
}

static void any_two_are_as_likely_to_meet(void)
{
    static const uint32_t counts[] = {4, 5, 10, 41, 64, 100};
    static double meetings[MOST][MOST];
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        uint32_t count = counts[k];
        uint32_t pairs = count / 2;
        uint32_t generations = 200 * count;
        memset(meetings, 0, sizeof meetings);
        for (uint32_t generation = 0; generation < generations; generation++) {
            uint32_t order[MOST];
            draw(count, generation, order);
            for (size_t pair = 0; pair < pairs; pair++)
                meetings[order[2 * pair]][order[2 * pair + 1]]++;
        }
        double expected = 2.0 * generations * pairs / count / (count - 1);
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b < a; b++)
                CHECK_THAT(fabs(meetings[a][b] + meetings[b][a] - expected) < 5 * sqrt(expected),
                           "of %u, %u and %u met %g times, not %g", count, a, b,
                           meetings[a][b] + meetings[b][a], expected);
    }
}

int main(void)
{
    TEST(every_particle_appears_once);
    TEST(any_two_are_as_likely_to_meet);
    return tap_finish();
}
