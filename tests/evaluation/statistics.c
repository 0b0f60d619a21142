/* An evaluation's arithmetic, against SciPy 1.17 and values worked by hand. */
#include <math.h>
#include <string.h>

#include <metaopt/random.h>

#include "campaign/evaluation/bootstrap.h"
#include "campaign/evaluation/score.h"
#include "campaign/evaluation/verdict.h"
#include "campaign/report/statistics.h"
#include "core/base/json.h"
#include "tests/support/tap.h"

#define CHECK_NEAR(found, wanted, tolerance)                                                       \
    CHECK_THAT(fabs((found) - (wanted)) <= (tolerance), "%.17g is not %.17g", (double)(found),     \
               (double)(wanted))

static double p_of(const double *differences, size_t count)
{
    double copy[80];
    memcpy(copy, differences, count * sizeof *copy);
    return signed_rank_test(copy, count);
}

static void the_signed_rank_test_is_scipys(void)
{
    const double maize[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};
    CHECK_NEAR(p_of(maize, 15), 0.041259765625, 1e-15);
    /* With PermutationMethod, over every choice of signs. */
    const double tied[] = {1, 1, -1, 2, 3, 3, -3, 0, 0, 4, 5, 5, -2};
    CHECK_NEAR(p_of(tied, 13), 0.09375, 1e-15);
    double many[80];
    for (int i = 0; i < 50; i++)
        many[i] = (i * 37 % 53 + 1) * (i % 3 ? 1 : -1);
    CHECK_NEAR(p_of(many, 50), 0.007609452352863144, 1e-15);
    for (int i = 0; i < 80; i++)
        many[i] = i * 37 % 23 - 9;
    CHECK_NEAR(p_of(many, 80), 0.02688835357211165, 1e-13);
    CHECK(p_of((double[]){0, 0}, 2) == 1);
}

static void holm_multiplies_and_keeps_the_order(void)
{
    double p[] = {0.04, 0.005, 0.6, 0.03, 0.01, 0.7};
    const double wanted[] = {0.12, 0.03, 1, 0.12, 0.05, 1};
    CHECK(holm_adjust(p, 6, 6));
    for (size_t i = 0; i < 6; i++)
        CHECK_NEAR(p[i], wanted[i], 1e-15);
}

static void holm_counts_the_tests_that_were_not_made(void)
{
    double p[] = {0.04, 0.005, 0.2};
    const double wanted[] = {0.36, 0.05, 1};
    CHECK(holm_adjust(p, 3, 10));
    for (size_t i = 0; i < 3; i++)
        CHECK_NEAR(p[i], wanted[i], 1e-15);
}

/* scipy.stats.bootstrap with the percentile method and 400,000 resamples. */
static void the_interval_is_scipys_over_rows_and_over_columns(void)
{
    double column[24], rows[2][24];
    for (int i = 0; i < 24; i++)
        column[i] = rows[0][i] = rows[1][i] = (i * i % 17) / 100.0;
    bootstrap_interval found[2];
    CHECK(bootstrap_mean(column, 24, 1, 1, &found[0]) &&
          bootstrap_mean(*rows, 2, 24, 1, &found[1]));
    for (size_t i = 0; i < 2; i++) {
        CHECK_NEAR(found[i].low, 0.05125, 1e-3);
        CHECK_NEAR(found[i].high, 0.09625, 1e-3);
    }
    CHECK(bootstrap_mean(column, 1, 24, 1, found) && isnan(found->low) && isnan(found->high));
}

/* One good seed of three is missed by (2/3)^3 of the resamples, and fills 1/27 of them. */
static void one_lucky_seed_proves_nothing(void)
{
    double table[10][3] = {{0}};
    for (size_t family = 0; family < 10; family++)
        table[family][1] = 0.5;
    bootstrap_interval found;
    CHECK(bootstrap_mean(*table, 10, 3, 7, &found) && found.low == 0 && found.high == 0.5);
}

static void an_error_reaches_the_targets_above_it(void)
{
    CHECK(score_targets(INFINITY) == 0 && score_targets(100.01) == 0 && score_targets(100) == 1);
    CHECK(score_targets(1) == 11 && score_targets(1.1e-8) == 50 && score_targets(1e-8) == 51);
    mo_random random = mo_random_stream(1, 0);
    for (int trial = 0; trial < 1000; trial++) {
        double exponent = 10 * mo_random_uniform(&random) - 8;
        CHECK(score_targets(pow(10, exponent)) == 1 + (unsigned)floor(5 * (2 - exponent)));
    }
}

static void errors_are_floored_and_without_an_optimum_relative(void)
{
    const control_task known = {.sign = 1, .optimum = 79.48}, most = {.sign = -1, .optimum = NAN};
    CHECK(score_error(&known, 79.48 + 1e-8, 0) == 1e-8 && score_error(&known, 79, 0) == 1e-8);
    CHECK_NEAR(score_error(&known, 80, 0), 0.52, 1e-13);
    CHECK(score_error(&most, score_loss(&most, 150, 0), -200) == 0.25);
    CHECK(score_error(&most, score_loss(&most, 0.25, 0), -0.5) == 0.25);
    CHECK(isinf(score_error(&most, score_loss(&most, 150, 1e-9), INFINITY)));
    CHECK(isinf(score_loss(&known, NAN, 0)));
}

/* A sign for each of the four rivals: ddqn's interval is above 0, below it, or starts at it. */
static void check_verdict(const char *signs, int families, bool is_held_out, const char *wanted,
                          const char *phrase)
{
    static const char *const rivals[] = {"defaults", "constant", "random", "time-only"};
    json_t *table = json_pack("{si s[{ss}]}", "families", families, "players", "name", "ddqn");
    for (size_t i = 0; i < 4; i++) {
        double low = signs[i] == '+' ? 0.01 : signs[i] == '-' ? -0.2 : 0;
        json_array_append_new(
            json_object_get(table, "players"),
            json_pack("{ss sf sf}", "name", rivals[i], "low", low, "high", low + 0.1));
    }
    CHECK(verdict_add(table, is_held_out));
    CHECK_THAT(strcmp(mo_json_member_text(table, "verdict"), wanted) == 0, "%s is not '%s'", signs,
               wanted);
    CHECK_CONTAINS(mo_json_member_text(table, "finding"), phrase);
    json_decref(table);
}

static void it_adapts_only_if_it_beats_all_four_on_enough_new_families(void)
{
    check_verdict("++++", 6, true, "adapts", "beats: defaults, constant, random, time-only.");
    check_verdict("++++", 5, true, "none", "fewer than six");
    check_verdict("++++", 6, false, "none", "trained on these");
    check_verdict("0+++", 6, true, "does not help", "not told apart from: defaults.");
    check_verdict("-+++", 6, true, "harms", "loses to: defaults.");
    check_verdict("+-++", 6, true, "found a setting", "loses to: constant.");
    check_verdict("++0+", 6, true, "found variety", "not told apart from: random.");
    check_verdict("+++0", 6, true, "found a schedule", "not told apart from: time-only.");
}

int main(void)
{
    TEST(the_signed_rank_test_is_scipys);
    TEST(holm_multiplies_and_keeps_the_order);
    TEST(holm_counts_the_tests_that_were_not_made);
    TEST(the_interval_is_scipys_over_rows_and_over_columns);
    TEST(one_lucky_seed_proves_nothing);
    TEST(an_error_reaches_the_targets_above_it);
    TEST(errors_are_floored_and_without_an_optimum_relative);
    TEST(it_adapts_only_if_it_beats_all_four_on_enough_new_families);
    return tap_finish();
}
