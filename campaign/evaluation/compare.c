/* ddqn against each other player, with the family as the unit. */
#include <math.h>
#include <stdlib.h>

#include <metaopt/random.h>

#include "campaign/evaluation/bootstrap.h"
#include "campaign/evaluation/functions.h"
#include "campaign/report/statistics.h"
#include "core/base/json.h"
#include "core/base/sizes.h"

/* Means that differ by less are the same sum in another order. */
#define ROUNDING 1e-12

typedef struct comparison {
    const evaluation *of;
    const function_result *functions;
    size_t function_count;
    size_t families;
    double *scores; /* a row of entrants for each family */
    double *leads;  /* room for a row of seeds for each family */
} comparison;

/* A family's dimensions count alike. */
static void score_families(comparison *self, size_t family_count)
{
    size_t entrants = self->of->entrants;
    for (size_t family = 0; family < family_count; family++) {
        double *row = self->scores + self->families * entrants, members = 0;
        for (size_t k = 0; k < self->function_count; k++) {
            if (self->functions[k].family != family)
                continue;
            members++;
            for (size_t entrant = 0; entrant < entrants; entrant++)
                row[entrant] += self->functions[k].scores[entrant];
        }
        for (size_t entrant = 0; members > 0 && entrant < entrants; entrant++)
            row[entrant] /= members;
        self->families += members > 0;
    }
}

static json_t *describe_player(const comparison *self, const trial_player *player)
{
    json_t *seeds = json_array();
    double total = 0;
    int failures = 0;
    for (size_t seed = 0; seed < player->entrants; seed++) {
        double sum = 0;
        for (size_t family = 0; family < self->families; family++)
            sum += self->scores[family * self->of->entrants + player->first_entrant + seed];
        total += sum / (double)self->families;
        if (player->is_trained)
            failures += json_array_append_new(seeds, json_real(sum / (double)self->families)) != 0;
    }
    return json_pack("{ss sb sf so}", "name", failures ? NULL : player->name, "reference",
                     player->kind >= PLAYER_POLISH, "score", total / (double)player->entrants,
                     "seeds", seeds);
}

/* Returns the number of seeds. */
static size_t tabulate_leads(const comparison *self, const trial_player *rival)
{
    const trial_player *ddqn = self->of->players;
    size_t seeds = mo_larger(ddqn->entrants, rival->entrants);
    for (size_t family = 0; family < self->families; family++) {
        const double *row = self->scores + family * self->of->entrants;
        for (size_t seed = 0; seed < seeds; seed++)
            self->leads[family * seeds + seed] =
                row[seed % ddqn->entrants] - row[rival->first_entrant + seed % rival->entrants];
    }
    return seeds;
}

static double tidied(double lead)
{
    return round(lead / ROUNDING) / (1 / ROUNDING) + 0.0;
}

static bool add_lead(const comparison *self, size_t index, json_t *row, double *p)
{
    size_t seeds = tabulate_leads(self, &self->of->players[index]);
    bootstrap_interval interval;
    if (!bootstrap_mean(self->leads, self->families, seeds,
                        mo_key_for(gym_campaign_seed(self->of->gym), "bootstrap"), &interval))
        return false;
    double total = 0;
    for (size_t family = 0; family < self->families; family++) {
        double sum = 0;
        for (size_t seed = 0; seed < seeds; seed++)
            sum += self->leads[family * seeds + seed];
        total += sum / (double)seeds;
        self->leads[family] = tidied(sum / (double)seeds);
    }
    *p = signed_rank_test(self->leads, self->families);
    json_int_t wins = 0, losses = 0;
    for (size_t k = 0; k < self->function_count; k++) {
        const struct function_player *test = &self->functions[k].players[index];
        wins += test->adjusted_p < EVALUATION_LEVEL && test->effect > 0.5;
        losses += test->adjusted_p < EVALUATION_LEVEL && test->effect < 0.5;
    }
    return json_object_update_new(row, json_pack("{sf so so sI sI sI sf}", "lead",
                                                 tidied(total / (double)self->families), "low",
                                                 mo_json_number(tidied(interval.low)), "high",
                                                 mo_json_number(tidied(interval.high)), "wins",
                                                 wins, "ties",
                                                 (json_int_t)self->function_count - wins - losses,
                                                 "losses", losses, "p", *p)) == 0;
}

static bool add_players(const comparison *self, json_t *rows)
{
    double p[MOST_PLAYERS];
    size_t count = self->of->player_count;
    bool made = true;
    for (size_t i = 0; i < count && made; i++)
        made = json_array_append_new(rows, describe_player(self, &self->of->players[i])) == 0 &&
               (i == 0 || add_lead(self, i, json_array_get(rows, i), &p[i]));
    made = made && holm_adjust(p + 1, count - 1, count - 1);
    for (size_t i = 1; i < count && made; i++)
        made = json_object_set_new(json_array_get(rows, i), "adjusted_p", json_real(p[i])) == 0;
    return made;
}

json_t *functions_compare(const evaluation *self, const trial_course *course,
                          const function_result *functions, size_t count)
{
    comparison work = {.of = self,
                       .functions = functions,
                       .function_count = count,
                       .scores = calloc(count, self->entrants * sizeof *work.scores),
                       .leads = calloc(count, self->protocol->seeds * sizeof *work.leads)};
    json_t *rows = json_array(), *table = NULL;
    if (work.scores && work.leads) {
        score_families(&work, course->gym->family_count);
        size_t runs = 0;
        for (size_t k = 0; k < count; k++)
            runs += functions[k].runs;
        if (add_players(&work, rows))
            table = json_pack("{sI sI sO}", "families", (json_int_t)work.families, "runs",
                              (json_int_t)runs, "players", rows);
    }
    json_decref(rows);
    free(work.scores);
    free(work.leads);
    return table;
}
