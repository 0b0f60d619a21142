/* Rank 0 has a thread for each evaluation that may be under way anywhere. The solver hands a point
 * to whichever is free, and that thread sleeps until its rank answers. */
#include "campaign/mpi/spread.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <metaopt/plugin.h>

#include "campaign/inputs.h"
#include "campaign/mpi/errand.h"
#include "campaign/mpi/post.h"
#include "campaign/mpi/serve.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/scroll.h"
#include "core/base/settings.h"

#define CANCEL_CHECK_SECONDS 0.05

static mpi_world *world;
static char first_folder[PATH_MAX]; /* empty if it has no name */

mo_status spread_begin(bool *has_served, mo_error *error)
{
    *has_served = false;
    mpi_world *joined = NULL;
    mo_status status = world_join(&joined, error);
    if (!joined)
        return status;
    /* Leaving would wait for the others. A rank that just exits makes the launcher end them. */
    status = post_open(joined, error);
    if (status != MO_OK)
        return status;
    world = joined;
    if (!getcwd(first_folder, sizeof first_folder))
        *first_folder = '\0';
    *has_served = world_rank(world) != 0;
    if (*has_served) {
        /* The launcher would mix what a plugin prints here with rank 0's result. */
        dup2(STDERR_FILENO, STDOUT_FILENO);
        serve(world_rank(world));
    }
    return MO_OK;
}

int spread_ranks(void)
{
    return world ? world_size(world) : 1;
}

void spread_end(void)
{
    if (!world)
        return;
    for (int rank = 1; world_rank(world) == 0 && rank < world_size(world); rank++)
        post_send((world_letter){.rank = rank, .kind = POST_END});
    post_close();
    world_leave(world);
    world = NULL;
}

static errand *await_answer(int rank, const mo_batch *batch)
{
    world_letter letter;
    double seconds = CANCEL_CHECK_SECONDS;
    while (!post_take((int)batch->worker, seconds, &letter)) {
        if (mo_batch_cancelled(batch)) {
            post_send((world_letter){.rank = rank, .kind = POST_CANCEL});
            seconds = INFINITY;
        }
    }
    return letter.bytes;
}

static int32_t evaluate(void *problem, const mo_batch *batch)
{
    int rank = (int)batch->worker % world_size(world);
    int slot = (int)batch->worker / world_size(world);
    size_t size = 0;
    errand *task = errand_create(batch, &size);
    if (!task)
        return batch->fail(batch, 0, "out of memory");
    if (rank == 0) {
        errand_perform(task, problem, (uint32_t)slot, batch->cancel);
    } else {
        post_send((world_letter){rank, slot, task, size});
        free(task);
        task = await_answer(rank, batch);
    }
    int32_t result = errand_deliver(task, rank, batch);
    free(task);
    return result;
}

static mo_status invite(const char *name, const mo_problem *problem, invitation terms,
                        mo_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = mo_scroll_open(&bytes, &size);
    if (!file)
        return MO_OUT_OF_MEMORY(error);
    snprintf(terms.version, sizeof terms.version, "%s", mo_version());
    fwrite(&terms, offsetof(invitation, texts), 1, file);
    /* A resume may have gone back to where its run began. */
    char folder[PATH_MAX];
    bool has_moved =
        getcwd(folder, sizeof folder) && *first_folder && strcmp(folder, first_folder) != 0;
    fprintf(file, "%s%c%s%c", has_moved ? folder : "", 0, name, 0);
    const mo_settings *settings = mo_problem_settings(problem);
    for (size_t i = 0; i < mo_settings_count(settings); i++) {
        const char *key = mo_settings_parameter(settings, i)->name;
        if (mo_settings_given(settings, key))
            fprintf(file, "%s%c%s%c", key, 0, mo_settings_text(settings, key), 0);
    }
    bool written = fclose(file) == 0;
    for (int rank = 1; written && rank < world_size(world); rank++)
        post_send((world_letter){rank, 0, bytes, size});
    free(bytes);
    return written ? MO_OK : MO_OUT_OF_MEMORY(error);
}

static mo_status compare(const json_t *ours, const json_t *theirs, mo_error *error)
{
    if (!ours || !theirs)
        return MO_OUT_OF_MEMORY(error);
    if (json_object_get(theirs, "error"))
        return MO_FAIL(error, (mo_status)mo_json_member_integer(theirs, "status"), "%s",
                       mo_json_member_text(theirs, "error"));
    const char *changed =
        inputs_find_change(json_object_get(ours, "inputs"), json_object_get(theirs, "inputs"));
    if (changed)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' is not the same as on rank 0; give every machine the same file",
                       changed);
    if (!json_equal(json_object_get(ours, "shape"), json_object_get(theirs, "shape")))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the problem has other variables or constraints than on rank 0");
    return MO_OK;
}

static mo_status hear_answers(const mo_problem *problem, mo_error *error)
{
    json_t *ours = serve_describe(problem);
    mo_status status = MO_OK;
    for (int rank = 1; status == MO_OK && rank < world_size(world); rank++) {
        world_letter letter = {0};
        post_take(rank, INFINITY, &letter);
        json_t *theirs = json_loadb(letter.bytes, letter.size, 0, NULL);
        status = compare(ours, theirs, error);
        if (status != MO_OK && theirs)
            mo_error_prepend(error, "rank %d, on %s: ", rank,
                             mo_json_member_text(theirs, "machine"));
        json_decref(theirs);
        free(letter.bytes);
    }
    json_decref(ours);
    return status;
}

mo_status spread_problem(const char *name, mo_problem *problem, mo_solver *solver, mo_error *error)
{
    if (!world)
        return MO_OK;
    double threads = mo_settings_number(mo_solver_options(solver), "threads");
    invitation terms = {.threads = isnan(threads) ? 0 : (uint32_t)threads,
                        .timeout = mo_problem_timeout(problem)};
    bool may_overlap =
        mo_problem_plugin(problem)->flags & MO_PLUGIN_THREAD_SAFE || terms.timeout > 0;
    terms.slots = may_overlap && terms.threads ? terms.threads : 1;
    double workers = (double)terms.slots * world_size(world);
    if (workers > MO_THREADS_MOST)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%d ranks with --threads %u make %.0f evaluations at once; the most is %d",
                       world_size(world), terms.slots, workers, MO_THREADS_MOST);
    mo_status status = invite(name, problem, terms, error);
    if (status == MO_OK)
        status = hear_answers(problem, error);
    if (status == MO_OK)
        status = mo_solver_set_option(solver, "threads", mo_number_exact(workers).text, error);
    return status == MO_OK ? mo_problem_delegate(problem, evaluate, problem, error) : status;
}
