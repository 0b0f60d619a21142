/* The search of `run` and `resume`, from its start to its report. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/mpi/spread.h"
#include "cli/paths.h"
#include "cli/run/run.h"
#include "cli/terminal.h"
#include "cli/watch.h"
#include "core/base/error.h"
#include "core/base/system.h"

#define USUAL_SAVE_SECONDS 60

mo_status run_set_options(run *self, mo_error *error)
{
    const mo_settings *options = mo_solver_options(self->solver);
    for (size_t i = 0; i < mo_settings_count(options); i++) {
        const char *name = mo_settings_parameter(options, i)->name;
        const char *value = cli_value(self->arguments, name);
        mo_status status =
            cli_has(self->arguments, name)
                ? mo_solver_set_option(self->solver, name, value ? value : "yes", error)
                : MO_OK;
        if (status != MO_OK) {
            mo_error_prepend(error, "--");
            return status;
        }
    }
    return MO_OK;
}

static mo_status read_save_interval(run *self, mo_error *error)
{
    const char *asked = cli_value(self->arguments, "checkpoint-every");
    self->save_every = USUAL_SAVE_SECONDS;
    if (asked && !self->outcome.checkpoint)
        return MO_FAIL(error, MO_ERROR_INPUT, "--checkpoint-every needs --checkpoint FILE");
    if (asked && (!mo_number_parse(asked, &self->save_every) || self->save_every < 0))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "--checkpoint-every must be a number of seconds from 0, not '%.100s'",
                       asked);
    return MO_OK;
}

static uint64_t evaluations_so_far(const run *self)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(self->solver, &result, NULL);
    return result.evaluations;
}

/* A failure is no reason to give up a long search: the disk may have room again later. */
static void save_if_due(run *self, bool meanwhile)
{
    pthread_mutex_lock(&self->lock);
    /* A checkpoint knows its log by a row, so one follows the first at once. */
    bool has_first_row = self->awaits_row && evaluations_so_far(self) > self->first_evaluations;
    if (has_first_row || mo_clock() - self->saved_at >= self->save_every) {
        mo_error error;
        mo_status status = run_save(self, meanwhile, &error);
        if (status != MO_OK && status != MO_ERROR_ORDER && !self->save_failed) {
            terminal_clear_status();
            fprintf(stderr, "metaopt: warning: %s; the search goes on, and will try again\n",
                    error.message);
        }
        if (status != MO_ERROR_ORDER) {
            self->save_failed = status != MO_OK;
            self->awaits_row &= !has_first_row;
            self->saved_at = mo_clock();
        }
    }
    pthread_mutex_unlock(&self->lock);
}

static void save_meanwhile(void *self)
{
    save_if_due(self, true);
}

static void observe(void *context, const mo_result *result)
{
    run *self = context;
    pthread_mutex_lock(&self->lock);
    history_note(&self->outcome.history, result);
    pthread_mutex_unlock(&self->lock);
}

/* `status` and `error` are the search's. Returns the exit status. */
static int report(run *self, bool abandoned, mo_status status, const mo_error *error)
{
    run_outcome *outcome = &self->outcome;
    terminal_clear_status();
    mo_error save_error;
    mo_status saved = outcome->checkpoint ? run_save(self, abandoned, &save_error) : MO_OK;
    if (saved == MO_ERROR_ORDER)
        mo_error_format(&save_error, "the objective hangs, so '%s' stays as it was last saved",
                        outcome->checkpoint);
    outcome->result.size = sizeof outcome->result;
    mo_solver_result(self->solver, &outcome->result, self->x);
    history_close(&outcome->history, &outcome->result);
    if (outcome->result.stop == MO_STOP_NONE)
        outcome->result.stop = MO_STOP_INTERRUPTED;
    if (status != MO_OK)
        outcome->failure = *error;
    outcome->report = json_object();
    mo_error report_error;
    /* A plugin that is still evaluating must not be asked for anything else. */
    mo_status reported =
        abandoned ? MO_OK
                  : outcome_take_report(outcome, cli_value(self->arguments, "out"),
                                        !cli_has(self->arguments, "json"), &report_error);

    mo_error write_error;
    mo_status written = files_finish(&self->files, outcome, &write_error);
    if (!cli_has(self->arguments, "json"))
        outcome_print_summary(outcome);
    else if (cli_print_json(outcome_json(outcome), &write_error) != MO_OK)
        written = MO_ERROR_SYSTEM;

    bool failed = cli_conclude(status, error) != EXIT_FINISHED;
    failed |= cli_conclude(saved, &save_error) != EXIT_FINISHED;
    failed |= cli_conclude(reported, &report_error) != EXIT_FINISHED;
    failed |= cli_conclude(written, &write_error) != EXIT_FINISHED;
    if (outcome->result.stop == MO_STOP_INTERRUPTED)
        return EXIT_SIGNAL_BASE + watch_signal();
    if (failed || outcome->result.violation == 0)
        return failed ? EXIT_FAILED : EXIT_FINISHED;
    fflush(cli_output());
    fputs("metaopt: no feasible point was found by the search; its best is the one that violates "
          "least\n",
          stderr);
    return EXIT_INFEASIBLE;
}

static void abandon(void *context)
{
    run *self = context;
    pthread_mutex_lock(&self->lock);
    _exit(cli_flush(report(self, true, MO_OK, NULL)));
}

/* From this one, a run that is killed early has its limits and its log. A resume that has its own
 * checkpoint to fall back on only warns if it fails. */
static mo_status save_first(run *self, mo_error *error)
{
    self->awaits_row = self->outcome.log != NULL;
    self->first_evaluations = evaluations_so_far(self);
    if (self->outcome.checkpoint == self->outcome.resumed_from) {
        self->saved_at = -INFINITY;
        save_if_due(self, false);
        return MO_OK;
    }
    mo_status status = run_save(self, false, error);
    self->saved_at = mo_clock();
    return status;
}

static mo_status start(run *self, mo_error *error)
{
    const cli_arguments *arguments = self->arguments;
    run_outcome *outcome = &self->outcome;
    outcome->problem = self->problem;
    outcome->solver = self->solver;
    outcome->log = cli_value(arguments, "log");
    outcome->trace = cli_value(arguments, "trace");
    outcome->x = self->x = calloc(mo_problem_shape(self->problem)->dimension, sizeof *self->x);
    outcome->history.first_only =
        !outcome->checkpoint && !outcome->trace && !cli_has(arguments, "out");
    outcome->decisions.tally_only = outcome->history.first_only;
    mo_status status = self->x ? read_save_interval(self, error) : MO_OUT_OF_MEMORY(error);
    outcome->ranks = spread_ranks();
    if (status == MO_OK)
        status = spread_problem(outcome->problem_name, self->problem, self->solver, error);
    if (status == MO_OK)
        status = files_open(&self->files, arguments, outcome, error);
    /* A new run's start replaces the log, and a resume's may yet be refused. */
    if (status == MO_OK && !outcome->resumed_from)
        status = run_keep_unfinished(self, error);
    if (status == MO_OK)
        status = mo_solver_start(self->solver, error);
    if (status == MO_OK && outcome->resumed_from &&
        !paths_are_one(outcome->checkpoint, outcome->resumed_from))
        status = run_keep_unfinished(self, error);
    if (status == MO_OK && outcome->checkpoint)
        status = save_first(self, error);
    watch_plan plan = {.show_progress = !cli_has(arguments, "quiet") && isatty(STDERR_FILENO),
                       .tick = outcome->checkpoint ? save_meanwhile : NULL,
                       .is_hurried = outcome->ranks > 1,
                       .abandon = abandon,
                       .context = self};
    return status == MO_OK ? watch_start(self->solver, plan, error) : status;
}

static mo_status step(run *self, mo_error *error)
{
    mo_status status = mo_solver_step(self->solver, error);
    if (self->fresh_decisions.count > 0 || self->fresh_decisions.incomplete) {
        pthread_mutex_lock(&self->lock);
        decisions_take(&self->outcome.decisions, &self->fresh_decisions);
        pthread_mutex_unlock(&self->lock);
    }
    return status == MO_OK && outcome_has_gaps(&self->outcome) ? MO_OUT_OF_MEMORY(error) : status;
}

/* A limit that was typed for a resume may have been meant as so much more. */
static void warn_if_spent(const run *self)
{
    mo_result result = {.size = sizeof result};
    mo_solver_result(self->solver, &result, NULL);
    if (result.stop == MO_STOP_EVALS &&
        (cli_has(self->arguments, "evals") || cli_has(self->arguments, "time")))
        fprintf(stderr,
                "metaopt: warning: the search has already made %s evaluations, and --evals counts "
                "from its start; give a larger total to go on\n",
                terminal_count(result.evaluations).text);
}

static int search(run *self, mo_error *error)
{
    warn_if_spent(self);
    mo_solver_observe(self->solver, observe, self);
    mo_solver_follow_decisions(self->solver, decisions_note, &self->fresh_decisions);
    mo_status status = step(self, error);
    while (status == MO_OK && mo_solver_stop_reason(self->solver) == MO_STOP_NONE) {
        if (self->outcome.checkpoint)
            save_if_due(self, false);
        status = step(self, error);
    }
    watch_stop();
    return report(self, false, status, error);
}

int run_conclude(run *self, mo_status status, mo_error *error)
{
    if (status == MO_OK)
        status = start(self, error);
    int exit_status = status == MO_OK ? search(self, error) : cli_conclude(status, error);

    files_release(&self->files);
    json_decref(self->outcome.inputs);
    json_decref(self->outcome.report);
    free(self->outcome.history.rows);
    free(self->outcome.decisions.rows);
    free(self->fresh_decisions.rows);
    free(self->outcome.summary);
    free(self->x);
    mo_solver_destroy(self->solver);
    mo_problem_destroy(self->problem);
    return exit_status;
}
