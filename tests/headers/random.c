#include <math.h>

#include <metaopt/random.h>

#include "tests/support/tap.h"

/* The output of the reference implementation's check-pcg32. */
static void published_outputs(void)
{
    const uint32_t expected[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                 0x83d2f293, 0xbfa4784b, 0xcbed606e};
    mo_random random = mo_random_seeded(42, 54);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        CHECK(mo_random_next(&random) == expected[i]);
}

static void skipping_equals_stepping(void)
{
    mo_random stepped = mo_random_seeded(7, 9);
    for (uint64_t draws = 0; draws < 70000; draws++) {
        mo_random skipped = mo_random_seeded(7, 9);
        mo_random_skip(&skipped, draws);
        CHECK(skipped.state == stepped.state);
        mo_random_next(&stepped);
    }
}

static void the_period_is_two_to_the_64(void)
{
    mo_random random = mo_random_seeded(42, 54);
    mo_random_next(&random);
    mo_random_skip(&random, UINT64_MAX);
    CHECK(mo_random_next(&random) == 0xa15c02b7);
}

static void normals_follow_the_normal_law(void)
{
    enum { DRAWS = 400000, CUTS = 13 };
    mo_random random = mo_random_stream(mo_key_for(1, "test"), 0);
    double below[CUTS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double draw = mo_random_normal(&random);
        for (int cut = 0; cut < CUTS; cut++)
            below[cut] += draw < -3 + 0.5 * cut;
    }
    for (int cut = 0; cut < CUTS; cut++) {
        double chance = 0.5 * erfc((3 - 0.5 * cut) / sqrt(2));
        CHECK(fabs(below[cut] - DRAWS * chance) < 4 * sqrt(DRAWS * chance * (1 - chance)));
    }
}

static void neighbouring_streams_are_unrelated(void)
{
    enum { STREAMS = 40000 };
    double by_seed = 0;
    double by_generation = 0;
    double by_purpose = 0;
    for (uint64_t k = 0; k < STREAMS; k++) {
        mo_random streams[] = {
            mo_random_stream(mo_key_for(k, "a"), 3), mo_random_stream(mo_key_for(k + 1, "a"), 3),
            mo_random_stream(mo_key_for(k, "a"), 4), mo_random_stream(mo_key_for(k, "b"), 3)};
        double first = mo_random_uniform(&streams[0]) - 0.5;
        by_seed += first * (mo_random_uniform(&streams[1]) - 0.5);
        by_generation += first * (mo_random_uniform(&streams[2]) - 0.5);
        by_purpose += first * (mo_random_uniform(&streams[3]) - 0.5);
    }
    double four_deviations = 4 * sqrt(STREAMS) / 12;
    CHECK(fabs(by_seed) < four_deviations);
    CHECK(fabs(by_generation) < four_deviations);
    CHECK(fabs(by_purpose) < four_deviations);
}

int main(void)
{
    TEST(published_outputs);
    TEST(skipping_equals_stepping);
    TEST(the_period_is_two_to_the_64);
    TEST(normals_follow_the_normal_law);
    TEST(neighbouring_streams_are_unrelated);
    return tap_finish();
}
