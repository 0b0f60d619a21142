/* One run of a campaign's gym. */
#include <math.h>
#include <pthread.h>

#include "campaign/folder.h"
#include "campaign/gym/parts.h"
#include "campaign/work/setup.h"
#include "core/base/error.h"
#include "core/base/json.h"

/* No plugin promises that `open` or `close` may overlap. One that is not thread-safe holds this for
 * its whole run, since its copies share any static variables. */
static pthread_mutex_t plugin_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct game {
    const campaign_gyms *gyms;
    const json_t *algorithm;
    size_t worker, task;
    uint64_t seed;
    control_player player;
} game;

mo_status gym_open_problem(const json_t *problem, mo_problem **open, mo_error *error)
{
    const mo_environment environment = {.size = sizeof environment, .threads = 1};
    return setup_problem(problem, &environment, open, error);
}

mo_status gym_make_solver(mo_problem *open, const json_t *algorithm, const json_t *problem,
                          uint64_t seed, mo_solver **solver, mo_error *error)
{
    static const placement one_thread = {.device = "cpu", .threads = "1"};
    return setup_solver(open, algorithm, problem, &one_thread, seed, solver, error);
}

static void count_action(void *outcome, const mo_decision *decision)
{
    ((control_outcome *)outcome)->uses[decision->action]++;
}

static mo_status search(mo_solver *solver, control_outcome *outcome, mo_error *error)
{
    mo_result result = {.size = sizeof result};
    *outcome = (control_outcome){.first_value = NAN};
    mo_solver_follow_decisions(solver, count_action, outcome);
    mo_status status = MO_OK;
    while (status == MO_OK && isnan(outcome->first_value) && result.stop == MO_STOP_NONE) {
        status = mo_solver_step(solver, error);
        mo_solver_result(solver, &result, NULL);
        outcome->first_value = result.violation == 0 ? result.value : NAN;
    }
    if (status == MO_OK)
        status = mo_solver_run(solver, error);
    mo_solver_result(solver, &result, NULL);
    outcome->value = result.value;
    outcome->violation = result.violation;
    outcome->evaluations = result.evaluations;
    return status;
}

static mo_status play_on(mo_problem *open, const game *self, control_outcome *outcome,
                         mo_error *error)
{
    mo_solver *solver = NULL;
    mo_status status =
        gym_make_solver(open, self->algorithm, json_array_get(self->gyms->problems, self->task),
                        self->seed, &solver, error);
    if (status == MO_OK && self->player.choose)
        status = mo_solver_steer(solver, self->player.choose, self->player.context, error);
    else if (status == MO_OK && self->player.controller)
        status = mo_solver_set_option(solver, "controller", self->player.controller, error);
    if (status == MO_OK)
        status = search(solver, outcome, error);
    mo_solver_destroy(solver);
    return status;
}

static void forget(kept_problem *kept)
{
    mo_problem_destroy(kept->open);
    kept->open = NULL;
}

static mo_status play_in_folder(const game *self, control_outcome *outcome, mo_error *error)
{
    const campaign_gyms *gyms = self->gyms;
    kept_problem *kept =
        &gyms->kept[self->worker * gyms->kept_a_worker + self->task % gyms->kept_a_worker];
    if (kept->open && kept->task == self->task)
        return play_on(kept->open, self, outcome, error);

    pthread_mutex_lock(&plugin_lock);
    forget(kept);
    kept->task = self->task;
    mo_status status =
        gym_open_problem(json_array_get(gyms->problems, self->task), &kept->open, error);
    if (status == MO_OK) {
        bool may_overlap = mo_problem_plugin(kept->open)->flags & MO_PLUGIN_THREAD_SAFE;
        if (may_overlap)
            pthread_mutex_unlock(&plugin_lock);
        status = play_on(kept->open, self, outcome, error);
        if (may_overlap)
            pthread_mutex_lock(&plugin_lock);
    }
    if (status != MO_OK || setup_may_have_state(kept->open))
        forget(kept);
    pthread_mutex_unlock(&plugin_lock);
    return status;
}

static mo_status play_game(const game *self, control_outcome *outcome, mo_error *error)
{
    const campaign_plan *plan = &self->gyms->plan;
    mo_status status = folder_enter(plan, error);
    if (status != MO_OK)
        return status;
    status = play_in_folder(self, outcome, error);
    if (status != MO_OK)
        mo_error_prepend(
            error, "%s, line %zu (%.200s): with %.100s and the seed %llu: ", plan->path,
            plan->problems.items[self->task]->line, self->gyms->tasks[self->task].title,
            mo_json_member_text(self->algorithm, "name"), (unsigned long long)self->seed);
    return folder_leave(status, error);
}

mo_status gym_play(void *context, size_t worker, size_t task, uint64_t seed, control_player player,
                   control_outcome *outcome, mo_error *error)
{
    const algorithm_gym *self = context;
    return play_game(&(game){self->owner, self->plain, worker, task, seed, player}, outcome, error);
}

mo_status gym_play_reference(const control_gym *gym, const char *algorithm, size_t worker,
                             size_t task, uint64_t seed, control_outcome *outcome, mo_error *error)
{
    const algorithm_gym *self = gym->context;
    json_t *other = algorithm ? json_pack("{ss so}", "name", algorithm, "options",
                                          json_deep_copy(json_object_get(self->plain, "options")))
                              : NULL;
    if (algorithm && !other)
        return MO_OUT_OF_MEMORY(error);
    const game reference = {self->owner, other ? other : self->polished, worker, task, seed, {0}};
    mo_status status = play_game(&reference, outcome, error);
    json_decref(other);
    return status;
}
