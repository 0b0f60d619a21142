#include "campaign/evaluation/functions.h"

#include <math.h>
#include <stdlib.h>

#include <metaopt/maths.h>

#include "campaign/evaluation/score.h"
#include "campaign/report/statistics.h"
#include "core/base/arrays.h"

/* Room for all of one player's runs. */
typedef struct workspace {
    double *errors;
    run_score *ours, *theirs;
} workspace;

static int by_place(const void *first, const void *second)
{
    const function_result *a = first, *b = second;
    if (a->dimension != b->dimension)
        return a->dimension < b->dimension ? -1 : 1;
    return (a->family > b->family) - (a->family < b->family);
}

static bool holds(const function_result *function, const control_task *task)
{
    return function->family == task->family && function->dimension == task->dimension;
}

static bool list_functions(const trial_course *course, bool were_trained_on,
                           function_results *results)
{
    for (size_t index = 0; index < course->gym->task_count; index++) {
        const control_task *task = &course->gym->tasks[index];
        if (course->families[task->family].was_trained_on != were_trained_on)
            continue;
        size_t k = results->count;
        while (k > 0 && !holds(&results->items[k - 1], task))
            k--;
        if (k == 0) {
            if (!MO_MAKE_ROOM(results->items, results->count))
                return false;
            k = ++results->count;
            results->items[k - 1] =
                (function_result){.family = task->family, .dimension = task->dimension};
        }
        results->items[k - 1].runs += course->first_runs[index + 1] - course->first_runs[index];
    }
    if (results->count > 0)
        qsort(results->items, results->count, sizeof *results->items, by_place);
    return true;
}

static void gather_errors(const trial_course *course, const function_result *function,
                          size_t entrant, double *errors)
{
    for (size_t index = 0; index < course->gym->task_count; index++) {
        const control_task *task = &course->gym->tasks[index];
        if (!holds(function, task))
            continue;
        for (size_t run = course->first_runs[index]; run < course->first_runs[index + 1]; run++) {
            const run_record *record = course_record(course, entrant, run);
            *errors++ = score_error(task, score_loss(task, record->value, record->violation),
                                    course->best_losses[index]);
        }
    }
}

static double share_of_targets(const double *errors, size_t count)
{
    uint64_t targets = 0;
    for (size_t run = 0; run < count; run++)
        targets += score_targets(errors[run]);
    return (double)targets / (SCORE_TARGETS * (double)count);
}

static double median_logarithm(double *errors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        errors[i] = isinf(errors[i]) ? INFINITY : mo_log10(errors[i]);
    numbers_sort(errors, count);
    return numbers_quantile(errors, count, 0.5);
}

static bool judge_player(const evaluation *self, const trial_course *course,
                         function_result *function, size_t index, const workspace *room)
{
    const trial_player *player = &self->players[index];
    size_t runs = function->runs;
    for (size_t seed = 0; seed < player->entrants; seed++) {
        size_t entrant = player->first_entrant + seed;
        gather_errors(course, function, entrant, room->errors + seed * runs);
        function->scores[entrant] = share_of_targets(room->errors + seed * runs, runs);
    }
    /* The policies of several seeds share their runs, which so are not independent. For the test
     * they take turns, and each run counts once. */
    run_score *sample = index == 0 ? room->ours : room->theirs;
    for (size_t seed = 0; seed < player->entrants; seed++)
        for (size_t run = seed; run < runs; run += player->entrants)
            sample[run] = (run_score){TIER_FEASIBLE, room->errors[seed * runs + run]};
    qsort(sample, runs, sizeof *sample, score_compare);
    rank_sum test;
    if (!rank_sum_test(room->ours, runs, sample, runs, &test))
        return false;
    function->players[index] = (struct function_player){
        median_logarithm(room->errors, player->entrants * runs), test.p, test.effect};
    return true;
}

static bool adjust(const function_results *results, size_t player)
{
    double *p = calloc(results->count + 1, sizeof *p);
    for (size_t k = 0; p && k < results->count; k++)
        p[k] = results->items[k].players[player].adjusted_p;
    bool made = p && holm_adjust(p, results->count, results->count);
    for (size_t k = 0; made && k < results->count; k++)
        results->items[k].players[player].adjusted_p = p[k];
    free(p);
    return made;
}

bool functions_judge(const evaluation *self, const trial_course *course, bool were_trained_on,
                     function_results *results)
{
    size_t runs = course_runs(course);
    const workspace room = {calloc(runs, self->protocol->seeds * sizeof *room.errors),
                            calloc(runs, sizeof *room.ours), calloc(runs, sizeof *room.theirs)};
    *results = (function_results){0};
    bool made =
        room.errors && room.ours && room.theirs && list_functions(course, were_trained_on, results);
    for (size_t k = 0; k < results->count; k++)
        for (size_t player = 0; made && player < self->player_count; player++)
            made = judge_player(self, course, &results->items[k], player, &room);
    for (size_t player = 1; made && player < self->player_count; player++)
        made = adjust(results, player);
    free(room.errors);
    free(room.ours);
    free(room.theirs);
    return made;
}
