/* The files that a run writes: --trace, and result.json and convergence.svg under --out. */
#ifndef MO_CLI_FILES_H
#define MO_CLI_FILES_H

#include <stdbool.h>

#include "cli/outcome.h"
#include "core/base/output.h"
#include "core/base/plot.h"

enum { CURVE_POINTS = 2048 };

typedef struct run_files {
    mo_output trace;
    bool constrained;
    char *result_path, *picture_path;
    /* Thinned as it fills, so that memory does not grow with the run. */
    mo_plot_point curve[CURVE_POINTS];
    size_t curve_count;
    double curve_gap; /* the least evaluations between the points that stay */
} run_files;

/* Proves that each can be written, and is no input of the problem. Either path may be NULL. */
mo_status files_open(run_files *files, const char *trace, const char *folder,
                     const run_outcome *outcome, mo_error *error);
void files_note_improvement(run_files *files, const mo_result *result);
/* Writes all that it can, and reports the first failure. */
mo_status files_finish(run_files *files, const run_outcome *outcome, mo_error *error);
void files_release(run_files *files);

#endif
