#include "cli/run/files.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "campaign/inputs.h"
#include "cli/cli.h"
#include "cli/paths.h"
#include "core/base/error.h"

bool files_is_input(const char *path, const run_outcome *outcome)
{
    bool found = paths_are_one(path, mo_problem_path(outcome->problem)) ||
                 paths_are_one(path, mo_solver_algorithm(outcome->solver)->path) ||
                 paths_are_one(path, inputs_policy_path(outcome->solver)) ||
                 paths_are_one(path, outcome->start);
    for (size_t i = 0; mo_problem_input(outcome->problem, i); i++)
        found |= paths_are_one(path, mo_problem_input(outcome->problem, i)->path);
    return found;
}

typedef struct destination {
    const char *option, *path;
} destination;

static mo_status check_destination(const destination *all, size_t index, const run_outcome *outcome,
                                   mo_error *error)
{
    const char *path = all[index].path;
    bool may_replace_checkpoint = path == outcome->checkpoint;
    if (files_is_input(path, outcome) ||
        (!may_replace_checkpoint && paths_are_one(path, outcome->resumed_from)))
        return MO_FAIL(error, MO_ERROR_INPUT, "'%s' is an input of this run; write to another file",
                       path);
    for (size_t other = 0; other < index; other++)
        if (paths_share_a_place(path, all[other].path))
            return MO_FAIL(error, MO_ERROR_INPUT, "--%s writes '%s'; choose another name",
                           all[other].option, path);
    /* The reader of a pipe would take a trial for the whole output. */
    struct stat found;
    bool is_pipe = stat(path, &found) == 0 && S_ISFIFO(found.st_mode);
    mo_output trial = {0};
    mo_status status = is_pipe ? MO_OK : mo_output_open(&trial, path, error);
    if (status == MO_OK && path == outcome->checkpoint && !trial.replaces)
        status =
            MO_FAIL(error, MO_ERROR_INPUT, "'%s' cannot be replaced; name a file of its own", path);
    mo_output_discard(&trial);
    return status;
}

static mo_status make_folder(run_files *files, const char *folder, mo_error *error)
{
    files->new_folder = access(folder, F_OK) == 0 ? NULL : folder;
    if (asprintf(&files->result_path, "%s/result.json", folder) < 0)
        files->result_path = NULL;
    if (asprintf(&files->picture_path, "%s/convergence.svg", folder) < 0)
        files->picture_path = NULL;
    mo_status status = files->result_path && files->picture_path ? mo_folder_make(folder, error)
                                                                 : MO_OUT_OF_MEMORY(error);
    if (status != MO_OK)
        mo_error_prepend(error, "--out: ");
    return status;
}

mo_status files_open(run_files *files, const cli_arguments *arguments, const run_outcome *outcome,
                     mo_error *error)
{
    const char *folder = cli_value(arguments, "out");
    const char *trace = outcome->trace;
    mo_status status = folder ? make_folder(files, folder, error) : MO_OK;
    const destination all[] = {{"out", files->result_path},
                               {"out", files->picture_path},
                               {"checkpoint", outcome->checkpoint},
                               {"log", outcome->log},
                               {"trace", trace}};
    for (size_t i = 0; i < sizeof all / sizeof *all && status == MO_OK; i++) {
        status = all[i].path ? check_destination(all, i, outcome, error) : MO_OK;
        if (status != MO_OK)
            mo_error_prepend(error, "--%s: ", all[i].option);
    }
    return status == MO_OK && trace ? mo_output_open(&files->trace, trace, error) : status;
}

typedef mo_status outcome_writer(FILE *file, const run_outcome *outcome, mo_error *error);

static mo_status write_result(FILE *file, const run_outcome *outcome, mo_error *error)
{
    return cli_write_json(file, outcome_json(outcome), error);
}

static mo_status fill(mo_output *output, outcome_writer *writer, const run_outcome *outcome,
                      mo_error *error)
{
    mo_status status = writer(output->file, outcome, error);
    if (status == MO_OK)
        status = mo_output_commit(output, error);
    mo_output_discard(output);
    return status;
}

static mo_status write_at(const char *path, outcome_writer *writer, const run_outcome *outcome,
                          mo_error *error)
{
    mo_output output;
    mo_status status = mo_output_open(&output, path, error);
    return status == MO_OK ? fill(&output, writer, outcome, error) : status;
}

mo_status files_finish(run_files *files, const run_outcome *outcome, mo_error *error)
{
    mo_status result =
        files->result_path ? write_at(files->result_path, write_result, outcome, error) : MO_OK;
    mo_error *next = result == MO_OK ? error : NULL;
    mo_status trace =
        files->trace.file ? fill(&files->trace, outcome_write_trace, outcome, next) : MO_OK;
    next = trace == MO_OK ? next : NULL;
    mo_status picture = files->picture_path
                            ? write_at(files->picture_path, outcome_write_picture, outcome, next)
                            : MO_OK;
    return result == MO_OK && trace == MO_OK && picture == MO_OK ? MO_OK : MO_ERROR_SYSTEM;
}

void files_release(run_files *files)
{
    mo_output_discard(&files->trace);
    if (files->new_folder)
        rmdir(files->new_folder);
    free(files->result_path);
    free(files->picture_path);
}
