/* From a campaign file to its tasks, families and gyms. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <metaopt/random.h>

#include "campaign/file/file.h"
#include "campaign/folder.h"
#include "campaign/gym/parts.h"
#include "campaign/inputs.h"
#include "campaign/values.h"
#include "campaign/work/protocol.h"
#include "campaign/work/setup.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/sizes.h"
#include "core/base/system.h"

enum { MOST_KEPT_A_WORKER = 4096 };

static bool is_wanted(const campaign_subject *algorithm, const char *only)
{
    return !only || mo_names_match(algorithm->name, only) || strcmp(algorithm->title, only) == 0;
}

/* With the controller left to the player. */
static json_t *pack_algorithm(const campaign_subject *algorithm, bool polishes)
{
    json_t *forced = json_pack("{ss ss*}", "controller", "none", "polish", polishes ? "yes" : NULL);
    json_t *packed = json_pack("{ss sO so}", "name", algorithm->name, "values", algorithm->values,
                               "options", forced ? values_merge(algorithm->options, forced) : NULL);
    json_decref(forced);
    return packed;
}

static mo_status add_gyms(campaign_gyms *self, const char *only, mo_error *error)
{
    const campaign_subjects *algorithms = &self->plan.algorithms;
    self->items = calloc(algorithms->count, sizeof *self->items);
    if (!self->items)
        return MO_OUT_OF_MEMORY(error);
    mo_hint hint = {.unknown = only};
    for (size_t i = 0; i < algorithms->count; i++) {
        const campaign_subject *subject = algorithms->items[i];
        if (!is_wanted(subject, only)) {
            mo_hint_offer(&hint, subject->title);
            continue;
        }
        algorithm_gym *added = &self->items[self->count++];
        *added = (algorithm_gym){.owner = self,
                                 .subject = subject,
                                 .plain = pack_algorithm(subject, false),
                                 .polished = pack_algorithm(subject, true),
                                 .runs = calloc(self->plan.problems.count, sizeof *added->runs)};
        if (!added->plain || !added->polished || !added->runs)
            return MO_OUT_OF_MEMORY(error);
    }
    if (self->count > 0)
        return MO_OK;
    mo_error_format(error, "%s has no algorithm '%.100s'", self->plan.path, only);
    mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

/* The first task's solver stays, for the others to agree with. */
static mo_status try_algorithm(algorithm_gym *gym, mo_problem *open, const json_t *problem,
                               mo_error *error)
{
    mo_solver *solver = NULL;
    mo_control control = {.size = sizeof control}, first = control;
    mo_status status = gym_make_solver(open, gym->plain, problem, 0, &solver, error);
    if (status == MO_OK && mo_settings_text(mo_solver_options(solver), "time"))
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "runs under a time limit do not repeat; give evals in place of time");
    if (status == MO_OK)
        status = mo_solver_control(solver, &control, error);
    if (status == MO_OK && !gym->solver)
        status = gym_make_solver(open, gym->plain, problem, 0, &gym->solver, error);
    if (status == MO_OK)
        status = mo_solver_control(gym->solver, &first, error);
    if (status == MO_OK && strcmp(control.algorithm, first.algorithm) != 0)
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "no one policy steers both %s and %s; give each a file of its own",
                         first.algorithm, control.algorithm);
    if (status == MO_OK)
        status = mo_solver_start(solver, error);
    if (status != MO_OK)
        mo_error_prepend(error, "with %.100s: ", gym->subject->title);
    mo_solver_destroy(solver);
    return status;
}

/* Gives it its title, and the name and key of its own family, which is its `origin`. */
static bool describe(json_t *packed, const campaign_subject *problem, const mo_problem *open)
{
    json_t *pooled = json_object(), *name = NULL;
    size_t i = 0;
    json_array_foreach(problem->pooled, i, name) json_object_set(
        pooled, json_string_value(name), json_object_get(problem->values, json_string_value(name)));
    char *rest = pooled ? values_text(pooled) : NULL;
    json_t *title = rest ? json_sprintf("%s%s%s", problem->title, *rest ? " " : "", rest) : NULL;
    free(rest);
    json_decref(pooled);

    const mo_variant *variant = mo_problem_variant(open);
    const mo_input *input = mo_problem_input(open, 0);
    json_t *file = input ? inputs_of_file(input->path) : NULL;
    bool has_file = *mo_json_member_text(file, "sha256");
    name = has_file ? mo_json_text(input->path)
                    : json_sprintf("%s%s%s", mo_problem_plugin(open)->name, variant ? ":" : "",
                                   variant ? variant->name : "");
    json_t *added =
        json_pack("{so sO so}", "title", title, "origin",
                  has_file ? json_object_get(file, "sha256") : name, "origin name", name);
    json_decref(file);
    return json_object_update_new(packed, added) == 0;
}

/* `numbers` has each family's, by its key. */
static bool join_family(campaign_gyms *self, size_t task, json_t *numbers)
{
    const json_t *packed = json_array_get(self->problems, task);
    const char *given = mo_json_member_text(self->plan.problems.items[task]->controls, "family");
    const char *key = *given ? given : mo_json_member_text(packed, "origin");
    if (!json_object_get(numbers, key)) {
        self->family_keys[self->family_count] = key;
        self->family_names[self->family_count] =
            *given ? given : mo_json_member_text(packed, "origin name");
        if (json_object_set_new(numbers, key, json_integer((json_int_t)self->family_count++)) != 0)
            return false;
    }
    self->tasks[task].family = (size_t)mo_json_member_integer(numbers, key);
    return true;
}

static mo_status add_task(campaign_gyms *self, size_t task, json_t *numbers, mo_error *error)
{
    campaign_subject *problem = self->plan.problems.items[task];
    json_t *packed = subject_pack(problem);
    if (json_array_append_new(self->problems, packed) != 0)
        return MO_OUT_OF_MEMORY(error);
    mo_problem *open = NULL;
    mo_status status = gym_open_problem(packed, &open, error);
    for (size_t i = 0; i < self->count && status == MO_OK; i++)
        status = try_algorithm(&self->items[i], open, packed, error);
    if (status == MO_OK && !(describe(packed, problem, open) && join_family(self, task, numbers)))
        status = MO_OUT_OF_MEMORY(error);
    if (status == MO_OK) {
        const mo_shape *shape = mo_problem_shape(open);
        control_task *added = &self->tasks[task];
        added->title = mo_json_member_text(packed, "title");
        added->dimension = shape->dimension;
        added->sign = problem_maximises(problem) ? -1 : 1;
        added->optimum = shape->optimum && added->sign > 0 ? *shape->optimum : NAN;
        self->has_orders |= shape->permuted > 0;
        json_decref(problem->inputs);
        problem->inputs = inputs_of_problem(open, NULL);
    } else {
        mo_error_prepend(error, "%s, line %zu (%.200s): ", self->plan.path, problem->line,
                         problem->title);
    }
    if (task == 0)
        self->first = open;
    else
        mo_problem_destroy(open);
    return status;
}

static mo_status add_tasks(campaign_gyms *self, mo_error *error)
{
    size_t count = self->plan.problems.count;
    self->problems = json_array();
    self->tasks = calloc(count, sizeof *self->tasks);
    self->family_names = (const char **)calloc(count, sizeof *self->family_names);
    self->family_keys = (const char **)calloc(count, sizeof *self->family_keys);
    self->kept_a_worker = mo_smaller(count, MOST_KEPT_A_WORKER);
    self->kept = calloc(self->workers * self->kept_a_worker, sizeof *self->kept);
    if (!self->tasks || !self->family_names || !self->family_keys || !self->kept)
        return MO_OUT_OF_MEMORY(error);
    mo_status status = folder_enter(&self->plan, error);
    if (status != MO_OK)
        return status;
    json_t *numbers = json_object();
    for (size_t task = 0; task < count && status == MO_OK; task++)
        status = add_task(self, task, numbers, error);
    json_decref(numbers);
    return folder_leave(status, error);
}

/* A plugin's revision, where it has one, is the same in any build. */
static uint64_t mix_inputs(uint64_t digest, const json_t *inputs)
{
    const json_t *plugin = json_object_get(inputs, "plugin");
    uint64_t revision = (uint64_t)mo_json_member_integer(plugin, "revision");
    digest = revision ? mo_key_mix(digest, revision)
                      : mo_key_for(digest, mo_json_member_text(plugin, "sha256"));
    const char *name = NULL;
    json_t *file = NULL;
    json_object_foreach (json_object_get(inputs, "files"), name, file)
        digest = mo_key_for(digest, mo_json_member_text(file, "sha256"));
    return digest;
}

static mo_status complete(campaign_gyms *self, algorithm_gym *item, mo_error *error)
{
    const campaign_plan *plan = &self->plan;
    uint64_t digest = mo_solver_algorithm(item->solver)->revision;
    mo_status status = MO_OK;
    for (size_t i = 0; i < plan->case_count && status == MO_OK; i++) {
        const campaign_case *of = &plan->cases[i];
        if (of->algorithm != item->subject)
            continue;
        task_runs *runs = &item->runs[of->problem->position];
        runs->count = of->runs;
        status = case_key(of, &runs->key, error);
        digest = mo_key_mix(digest, self->tasks[of->problem->position].family);
        digest = mix_inputs(mo_key_mix(digest, runs->key), of->problem->inputs);
    }
    item->gym = (control_gym){.tasks = self->tasks,
                              .task_count = plan->problems.count,
                              .families = self->family_names,
                              .family_count = self->family_count,
                              .solver = item->solver,
                              .digest = digest,
                              .workers = self->workers,
                              .play = gym_play,
                              .context = item};
    return status;
}

/* No problem is open yet, so the given values stand in for the parameters in force. They come after
 * the sorting, since a training's bits depend on that order. */
static mo_status arrange(campaign_plan *plan, mo_error *error)
{
    mo_status status = plan_arrange(plan, error);
    for (size_t i = 0; i < plan->problems.count; i++) {
        campaign_subject *problem = plan->problems.items[i];
        json_decref(problem->parameters);
        problem->parameters = json_incref(problem->values);
    }
    return status == MO_OK ? plan_entitle(plan, error) : status;
}

/* With `host`, the algorithms are that one's. */
static mo_status open_gyms(const char *path, const campaign_gyms *host, const char *only,
                           size_t workers, campaign_gyms **gyms, mo_error *error)
{
    campaign_gyms *self = *gyms = calloc(1, sizeof *self);
    if (!self)
        return MO_OUT_OF_MEMORY(error);
    self->workers = mo_larger(workers, 1);
    self->only = only;
    mo_status status =
        plan_read_problems(path, host ? &host->plan.algorithms : NULL, &self->plan, error);
    if (status == MO_OK)
        status = arrange(&self->plan, error);
    if (status == MO_OK)
        status = add_gyms(self, only, error);
    if (status == MO_OK)
        status = add_tasks(self, error);
    for (size_t i = 0; i < self->count && status == MO_OK; i++)
        status = complete(self, &self->items[i], error);
    if (status != MO_OK) {
        gyms_close(self);
        *gyms = NULL;
    }
    return status;
}

mo_status gyms_open(const char *path, const char *only, size_t workers, campaign_gyms **gyms,
                    mo_error *error)
{
    *gyms = NULL;
    mo_keep_freed_memory();
    mo_status status = folder_anchor_plugin_path(error);
    return status == MO_OK ? open_gyms(path, NULL, only, workers, gyms, error) : status;
}

mo_status gyms_open_beside(const campaign_gyms *host, const char *path, campaign_gyms **gyms,
                           mo_error *error)
{
    return open_gyms(path, host, host->only, host->workers, gyms, error);
}

void gyms_close(campaign_gyms *gyms)
{
    if (!gyms)
        return;
    for (size_t i = 0; i < gyms->count; i++) {
        mo_solver_destroy(gyms->items[i].solver);
        json_decref(gyms->items[i].plain);
        json_decref(gyms->items[i].polished);
        free(gyms->items[i].runs);
    }
    for (size_t i = 0; gyms->kept && i < gyms->workers * gyms->kept_a_worker; i++)
        mo_problem_destroy(gyms->kept[i].open);
    mo_problem_destroy(gyms->first);
    json_decref(gyms->problems);
    free(gyms->kept);
    free((void *)gyms->family_keys);
    free((void *)gyms->family_names);
    free(gyms->tasks);
    free(gyms->items);
    plan_release(&gyms->plan);
    free(gyms);
}
