/* Candidates in scenes that can be worked out by hand. */
#include <math.h>

#include <metaopt/random.h>

#include "problems/landscape/candidates/fuzzy.h"
#include "tests/landscape/scene.h"
#include "tests/support/tap.h"

/* One of that kind, cost and area, with that chance to the patch. */
static bool offers(const scene *self, land_kind kind, double cost, double area, size_t patch,
                   double chance)
{
    for (size_t i = 0; i < self->offer.count; i++) {
        const land_candidate *candidate = &self->offer.candidates[i];
        if (candidate->kind == kind && agree(candidate->cost, cost) &&
            agree(candidate->area, area) && agree(tie_chance(&self->offer, i, patch), chance))
            return true;
    }
    return false;
}

static void a_hole_frees_its_whole_window(void)
{
    scene *self = blank(15, 15, WOOD);
    paint(self, 7, 7, 1, 1, SCRUB);
    self->rules.edge = 2;
    self->budget = 1;
    make_offer(self);
    CHECK(self->offer.count == 1 && offers(self, LAND_GAP, 1, 25, 0, 1));
    release(self);
}

/* Two woods, with a strip of field two cells wide between them. */
static scene *two_woods(double budget)
{
    scene *self = blank(22, 20, WOOD);
    paint(self, 10, 0, 2, 20, FIELD);
    self->budget = budget;
    return self;
}

static void a_wide_corridor_takes_the_cheapest_crossing(void)
{
    scene *self = two_woods(6);
    paint(self, 10, 12, 2, 3, SCRUB);
    make_offer(self);
    /* Six cells of scrub make a core of one by four. */
    CHECK(offers(self, LAND_CORRIDOR, 6, 4, 1, 1) || offers(self, LAND_GAP, 6, 4, 1, 1));
    release(self);
}

static void a_narrow_corridor_lowers_the_resistance(void)
{
    scene *self = two_woods(6);
    make_offer(self);
    /* Five steps of 100 m through woodland are left. */
    CHECK(offers(self, LAND_CORRIDOR, 6, 0, 1, pow(0.5, 500.0 / 2000)));
    release(self);
}

static void a_core_that_is_too_small_is_taken_in(void)
{
    scene *self = two_woods(18);
    paint(self, 17, 0, 5, 20, TOWN);
    self->rules.least_area = 100;
    make_offer(self);
    /* It has 3 by 18 cells, and the way to it 4. */
    CHECK(offers(self, LAND_CORRIDOR, 18, 58, 0, 1) || offers(self, LAND_GAP, 18, 58, 0, 1));
    release(self);
}

static void stones_make_a_chain_across_a_wide_gap(void)
{
    scene *self = blank(90, 9, SCRUB);
    paint(self, 0, 0, 9, 9, WOOD);
    paint(self, 81, 0, 9, 9, WOOD);
    self->rules.least_area = 9;
    self->budget = 100;
    make_offer(self);
    size_t pairs = 0;
    for (size_t i = 0; i < self->offer.count; i++)
        for (size_t j = 0; j < self->offer.count; j++)
            /* The way costs 14,600 m. A stone that stands on it saves 600: its core is two
             * steps of scrub, and its rim makes another two into woodland. */
            pairs += tie_chance(&self->offer, i, 0) * tie_chance(&self->offer, i, 2 + j) *
                         tie_chance(&self->offer, j, 1) >
                     pow(0.5, (14600.0 - 2 * 600) / 2000);
    CHECK(pairs > 0);
    release(self);
}

/* In doubles 9 cells of 30 m make less than 0.81 ha, and 0.81 ha more than 9 cells. */
static void the_smallest_stone_has_the_least_area_however_that_is_rounded(void)
{
    const double areas[] = {0.81, 3.24, 10.89};
    for (size_t k = 0; k < 3; k++) {
        scene *self = blank(90, 20, SCRUB);
        paint(self, 0, 0, 16, 20, WOOD);
        paint(self, 74, 0, 16, 20, WOOD);
        self->map.cell_width = self->map.cell_height = 30;
        self->rules.least_area = areas[k];
        self->budget = 1000;
        make_offer(self);
        double least = INFINITY;
        for (size_t i = 0; i < self->offer.count; i++)
            if (self->offer.candidates[i].kind == LAND_STONE)
                least = fmin(least, self->offer.candidates[i].area);
        CHECK_THAT(agree(least, areas[k]), "%g ha, not %g", least, areas[k]);
        release(self);
    }
}

static void a_large_budget_can_be_spent_around_one_patch(void)
{
    scene *self = blank(100, 100, SCRUB);
    paint(self, 45, 45, 10, 10, WOOD);
    self->budget = 3000;
    make_offer(self);
    double most = 0;
    for (size_t i = 0; i < self->offer.count; i++)
        most = fmax(most, self->offer.candidates[i].area);
    /* A square of 3,100 cells would gain about 2,800 of core. */
    CHECK_THAT(most > 2400, "the largest adds %g", most);
    release(self);
}

static void a_small_corridor_does_not_rule_out_the_gap_around_it(void)
{
    scene *self = blank(21, 60, WOOD);
    paint(self, 10, 0, 1, 60, SCRUB);
    self->budget = 600;
    make_offer(self);
    /* Take them as they come, by area for cost, after the cheapest that joins the two. */
    const land_offer *offer = &self->offer;
    bool is_out[MOST_CELLS] = {false};
    double hectares = 0;
    for (;;) {
        size_t pick = SIZE_MAX;
        double best = 0;
        for (size_t i = 0; i < offer->count; i++) {
            bool joins = tie_chance(offer, i, 0) == 1 && tie_chance(offer, i, 1) == 1;
            double gain = offer->candidates[i].area + (joins && hectares == 0 ? 500 : 0);
            if (!is_out[i] && gain / offer->candidates[i].cost > best) {
                best = gain / offer->candidates[i].cost;
                pick = i;
            }
        }
        if (pick == SIZE_MAX)
            break;
        hectares += offer->candidates[pick].hectares;
        for (size_t i = 0; i < offer->count; i++)
            is_out[i] |= i == pick || is_rival(offer, pick, i);
    }
    CHECK_THAT(hectares >= 57, "%g of the strip's 60 cells are restored", hectares);
    release(self);
}

static void fuzzy_c_means_finds_the_best_group(void)
{
    enum { COUNT = 200 };
    land_sample samples[COUNT] = {0};
    mo_random random = mo_random_seeded(1, 3);
    for (size_t i = 0; i < COUNT; i++) {
        samples[i].features[0] = 1000 * ((double)(i % 4) + 0.1 * mo_random_uniform(&random));
        samples[i].features[1] = 0.001 * ((double)(i % 4) + 0.1 * mo_random_uniform(&random));
        samples[i].features[2] = 0.1;
    }
    size_t best = land_cluster(samples, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        CHECK(i % 4 == 3 ? samples[i].memberships[best] > 0.9 : samples[i].memberships[best] < 0.1);
}

int main(void)
{
    TEST(a_hole_frees_its_whole_window);
    TEST(a_wide_corridor_takes_the_cheapest_crossing);
    TEST(a_narrow_corridor_lowers_the_resistance);
    TEST(a_core_that_is_too_small_is_taken_in);
    TEST(stones_make_a_chain_across_a_wide_gap);
    TEST(the_smallest_stone_has_the_least_area_however_that_is_rounded);
    TEST(a_large_budget_can_be_spent_around_one_patch);
    TEST(a_small_corridor_does_not_rule_out_the_gap_around_it);
    TEST(fuzzy_c_means_finds_the_best_group);
    return tap_finish();
}
