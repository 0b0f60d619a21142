/* What `run` and `resume` share, once each has its problem and its solver. */
#ifndef MO_CLI_RUN_H
#define MO_CLI_RUN_H

#include <pthread.h>

#include "cli/cli.h"
#include "cli/run/files.h"

/* Start as {.arguments = ..., .lock = PTHREAD_MUTEX_INITIALIZER}. */
typedef struct run {
    const cli_arguments *arguments;
    mo_problem *problem;
    mo_solver *solver;
    double *x;
    run_decisions fresh_decisions; /* of this step, which the solver makes under its own lock */
    /* Guards the rest, since the watching thread saves and reports if the search is slow. */
    pthread_mutex_t lock;
    run_outcome outcome;
    run_files files;
    double save_every, saved_at; /* seconds, by mo_clock */
    uint64_t first_evaluations;  /* of the runs before this one */
    bool awaits_row;             /* of the log */
    bool save_failed;            /* the last time */
} run;

/* Gives the solver each of its options that the arguments name. */
mo_status run_set_options(run *self, mo_error *error);
/* Searches and reports, unless `status` is a failure, and then frees the run. Returns the exit
 * status. */
int run_conclude(run *self, mo_status status, mo_error *error);

/* Saves outcome.checkpoint with the notes below. `meanwhile` is for the watching thread. */
mo_status run_save(run *self, bool meanwhile, mo_error *error);
/* Before a new run replaces the checkpoint of an unfinished one, gives that and its log a second
 * name, and says so. */
mo_status run_keep_unfinished(const run *self, mo_error *error);

/* The first four are texts, each ending in a zero byte. */
#define NOTE_ARGUMENTS "arguments" /* the problem, then the names and values of options */
#define NOTE_FOLDER "folder"       /* the working directory */
#define NOTE_PATH "path"           /* of the checkpoint, as typed */
#define NOTE_INPUTS "inputs"       /* as in the JSON result */
#define NOTE_HISTORY "history"
#define NOTE_UNFINISHED "unfinished" /* a byte: 1 unless a stop rule had been met */
#define NOTE_TALLY "tally"
#define NOTE_DECISIONS "decisions"

#define RUN_LIMIT_OPTIONS                                                                          \
    {"evals", 0, "N", "the most evaluations (without a stop rule: 10,000 a variable)"},            \
        {"time", 0, "SECONDS", "stop after this long"},                                            \
        {"target", 0, "VALUE", "stop at a feasible point this good"},                              \
        {"stall", 0, "N", "stop after N evaluations without a new best"}

#define RUN_PLACE_AND_OUTPUT_OPTIONS                                                               \
    {"threads", 0, "N", "default: as many as measure faster"},                                     \
        {"device", 0, "WHICH", "auto, cpu, gpu or a number from 'metaopt list devices'"},          \
        {"simd", 0, "SET", "auto, baseline, avx2 or avx512"}, CLI_ISOLATION_OPTIONS,               \
        CLI_JSON_OPTION,                                                                           \
        {"trace", 0, "FILE", "write a CSV row for each improvement and each decision"},            \
        {"out", 'o', "DIR", "write result.json, convergence.svg and the problem's files there"},   \
        {"checkpoint", 0, "FILE", "save the search there, for 'metaopt resume'"},                  \
        {"checkpoint-every", 0, "SECONDS", "how often (default: 60); also at the end"},            \
        {"log", 0, "FILE", "write a CSV row for each evaluation, which a resume replays"},         \
        CLI_QUIET_OPTION

#endif
