/* The binomial table, and the exact design by enumeration. */
#include "problems/simon/simon.h"

/* Smaller chances become 0, since their products would be subnormal, and slow. */
#define NEGLIGIBLE 1e-150

size_t simon_table_size(int n_max)
{
    return sizeof(simon_table) + simon_row_start(n_max, SIMON_RATES, 0) * sizeof(simon_chance);
}

static void fill_row(simon_chance *row, const simon_chance *above, int patients, double rate)
{
    double more = 0;
    for (int k = patients; k >= 0; k--) {
        double exactly = (k < patients ? above[k].exactly * (1 - rate) : 0) +
                         (k > 0 ? above[k - 1].exactly * rate : 0);
        row[k] = (simon_chance){exactly < NEGLIGIBLE ? 0 : exactly, more};
        more += row[k].exactly;
    }
}

void simon_table_fill(simon_table *table, const simon_trial *trial)
{
    table->trial = *trial;
    for (int rate = 0; rate < SIMON_RATES; rate++) {
        simon_chance *row = table->chances + simon_row_start(trial->n_max, rate, 0);
        row->exactly = 1;
        for (int patients = 1; patients <= trial->n_max; row += patients++)
            fill_row(row + patients, row, patients, trial->rates[rate]);
    }
}

/* Of the randomised one-stage test, which by Neyman and Pearson's lemma no design beats. */
static double greatest_power(const simon_table *table, int n)
{
    const simon_chance *poor = simon_row(table, SIMON_POOR, n);
    const simon_chance *good = simon_row(table, SIMON_GOOD, n);
    int r = 0;
    while (poor[r].more > table->trial.alpha)
        r++;
    double spare = table->trial.alpha - poor[r].more;
    return good[r].more + good[r].exactly * (spare < poor[r].exactly ? spare / poor[r].exactly : 1);
}

int simon_fewest_patients(const simon_table *table)
{
    const double rounding = 1e-9;
    int n = 2;
    while (n <= table->trial.n_max && greatest_power(table, n) + rounding < 1 - table->trial.beta)
        n++;
    return n;
}

/* In order of n and then n1, so that of equal designs the first is kept. */
bool simon_enumerate(const simon_table *table, int fewest, double least, simon_design *best)
{
    const double to_beat = least;
    for (int n = fewest; n <= table->trial.n_max; n++)
        for (int n1 = 1; n1 < n && n1 < least; n1++) {
            simon_design hoped = {.r1 = simon_highest_r1(table, n1), .n1 = n1, .n = n};
            if (simon_value(table, hoped) >= least)
                continue;
            simon_design design = simon_best_with(table, n1, n);
            if (simon_is_feasible(&table->trial, design) && simon_value(table, design) < least) {
                least = simon_value(table, design);
                *best = design;
            }
        }
    return least < to_beat;
}
