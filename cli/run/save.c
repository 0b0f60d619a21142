/* A checkpoint, with the notes that `resume` needs beside the solver's state. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/run/run.h"
#include "core/base/error.h"
#include "core/base/scroll.h"
#include "core/base/text.h"

#define KEPT_SUFFIX ".old"

/* The solver holds the options that steer the search, and the rest suit one machine or one call. */
static bool outlasts_the_run(const char *option)
{
    static const char *const kept[] = {"param", "dim", "isolate", "timeout",
                                       "trace", "out", "log",     "checkpoint-every"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        if (strcmp(option, kept[i]) == 0)
            return true;
    return false;
}

/* Each name counts once, so that the list does not grow with each resume. */
static bool is_overridden(const cli_arguments *arguments, const cli_given *given)
{
    const char *name = given->option->name;
    for (given++; strcmp(name, "param") != 0 && given < arguments->given + arguments->given_count;
         given++)
        if (strcmp(given->option->name, name) == 0)
            return true;
    return false;
}

static char *list_arguments(const run *self, size_t *size)
{
    const cli_arguments *arguments = self->arguments;
    char *list = NULL;
    FILE *file = mo_scroll_open(&list, size);
    if (!file)
        return NULL;
    fprintf(file, "%s%c", self->outcome.problem_name, 0);
    for (const cli_given *given = arguments->given;
         given < arguments->given + arguments->given_count; given++)
        if (outlasts_the_run(given->option->name) && !is_overridden(arguments, given))
            fprintf(file, "%s%c%s%c", given->option->name, 0, given->value ? given->value : "", 0);
    return fclose(file) == 0 ? list : NULL;
}

mo_status run_save(run *self, bool meanwhile, mo_error *error)
{
    const run_outcome *outcome = &self->outcome;
    const run_decisions *decisions = &outcome->decisions;
    size_t list_size = 0;
    char *list = list_arguments(self, &list_size);
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        *folder = '\0';
    char *inputs = mo_json_dump(outcome->inputs);
    bool is_whole = list && inputs && !outcome_has_gaps(outcome);
    mo_status status = is_whole ? MO_OK : MO_OUT_OF_MEMORY(error);
    mo_stop stop = meanwhile ? MO_STOP_NONE : mo_solver_stop_reason(self->solver);
    uint8_t is_unfinished =
        stop == MO_STOP_NONE || stop == MO_STOP_INTERRUPTED || stop == MO_STOP_ERROR;
    if (is_whole) {
        const mo_note notes[] = {
            {NOTE_ARGUMENTS, list, list_size},
            {NOTE_FOLDER, folder, strlen(folder) + 1},
            {NOTE_PATH, outcome->checkpoint, strlen(outcome->checkpoint) + 1},
            {NOTE_INPUTS, inputs, strlen(inputs) + 1},
            {NOTE_HISTORY, outcome->history.rows, outcome->history.count * sizeof(improvement)},
            {NOTE_UNFINISHED, &is_unfinished, 1},
            {NOTE_TALLY, decisions->tally, sizeof decisions->tally},
            {NOTE_DECISIONS, decisions->rows, decisions->count * sizeof(decision_row)}};
        size_t count = sizeof notes / sizeof *notes - (decisions_controller(self->solver) ? 0 : 2);
        status = (meanwhile ? mo_solver_save_meanwhile : mo_solver_save)(
            self->solver, outcome->checkpoint, notes, count, error);
    }
    if (status != MO_OK)
        mo_error_prepend(error, "--checkpoint: ");
    free(list);
    free(inputs);
    return status;
}

static bool holds_unfinished_search(const char *path)
{
    mo_checkpoint *checkpoint = NULL;
    if (mo_checkpoint_open(path, &checkpoint, NULL) != MO_OK)
        return false;
    mo_note note = mo_checkpoint_note(checkpoint, NOTE_UNFINISHED);
    bool is_unfinished = note.size == 1 && *(const uint8_t *)note.bytes;
    mo_checkpoint_close(checkpoint);
    return is_unfinished;
}

/* By a link where there are links, so that a run that is then refused has changed nothing. */
static mo_status keep(const char *path, mo_error *error)
{
    char kept[PATH_MAX + sizeof KEPT_SUFFIX];
    snprintf(kept, sizeof kept, "%s" KEPT_SUFFIX, path);
    unlink(kept);
    if (linkat(AT_FDCWD, path, AT_FDCWD, kept, AT_SYMLINK_FOLLOW) == 0 || rename(path, kept) == 0)
        return MO_OK;
    return MO_FAIL(error, MO_ERROR_INPUT,
                   "'%s' is of an unfinished search, and cannot be kept as '%s': %s; resume or "
                   "remove it",
                   path, kept, strerror(errno));
}

mo_status run_keep_unfinished(const run *self, mo_error *error)
{
    const char *checkpoint = self->outcome.checkpoint;
    const char *log = self->outcome.resumed_from ? NULL : self->outcome.log;
    if (!checkpoint || !holds_unfinished_search(checkpoint))
        return MO_OK;
    struct stat found;
    bool has_log = log && stat(log, &found) == 0 && S_ISREG(found.st_mode);
    mo_status status = keep(checkpoint, error);
    if (status == MO_OK && has_log)
        status = keep(log, error);
    if (status != MO_OK)
        return status;
    fprintf(stderr,
            "metaopt: warning: '%s' holds an unfinished search, which this run replaces; to go "
            "on with that one: metaopt resume ",
            checkpoint);
    mo_text_write_shell(stderr, checkpoint);
    if (has_log) {
        fputs(KEPT_SUFFIX " --log ", stderr);
        mo_text_write_shell(stderr, log);
    }
    fputs(KEPT_SUFFIX "\n", stderr);
    return MO_OK;
}
