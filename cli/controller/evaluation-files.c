#include "cli/controller/evaluation-files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/controller/controller.h"
#include "core/base/error.h"
#include "core/base/output.h"

static const char *const names[EVALUATED_FILES] = {"evaluation.txt", "evaluation.json",
                                                   "evaluation.csv"};

static char *joined(const char *folder, const char *name)
{
    char *path = NULL;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

mo_status evaluation_files_open(evaluation_files *files, const char *folder, mo_error *error)
{
    mo_status status = mo_folder_make(folder, error);
    char *full = status == MO_OK ? realpath(folder, NULL) : NULL;
    if (status == MO_OK && !full)
        status = MO_FAIL(error, MO_ERROR_INPUT, "cannot enter '%s': %s", folder, strerror(errno));
    for (size_t i = 0; i < EVALUATED_FILES && status == MO_OK; i++)
        status = controller_check_writable(files->paths[i] = joined(full, names[i]), error);
    if (status == MO_OK) {
        files->policies = joined(full, "policies");
        status = files->policies ? mo_folder_make(files->policies, error) : MO_OUT_OF_MEMORY(error);
    }
    if (status != MO_OK)
        mo_error_prepend(error, "--out: ");
    free(full);
    return status;
}

static mo_status write_form(FILE *file, size_t form, json_t *result, evaluation *const *evaluations,
                            mo_error *error)
{
    if (form == EVALUATED_JSON)
        return cli_write_json(file, json_incref(result), error);
    if (form == EVALUATED_CSV)
        evaluation_write_csv_header(file);
    const json_t *summaries = json_object_get(result, "algorithms");
    for (size_t i = 0; i < json_array_size(summaries); i++) {
        if (form == EVALUATED_CSV)
            evaluation_write_csv(file, evaluations[i]);
        else if (!evaluation_write_text(file, json_array_get(summaries, i), "", ""))
            return MO_OUT_OF_MEMORY(error);
    }
    return MO_OK;
}

mo_status evaluation_files_write(const evaluation_files *files, json_t *result,
                                 evaluation *const *evaluations, mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t form = 0; form < EVALUATED_FILES && status == MO_OK; form++) {
        mo_output output;
        if (mo_output_open(&output, files->paths[form], error) != MO_OK)
            return MO_ERROR_SYSTEM;
        status = write_form(output.file, form, result, evaluations, error);
        if (status == MO_OK)
            status = mo_output_commit(&output, error);
        mo_output_discard(&output);
    }
    return status;
}

void evaluation_files_release(evaluation_files *files)
{
    for (size_t i = 0; i < EVALUATED_FILES; i++)
        free(files->paths[i]);
    free(files->policies);
}
