/* The readers of the dose problem's keys. Each value reaches them as JSON: what is typed on the
 * command line is a string, unless it is JSON itself, so every spelling works in both places. */
#ifndef MO_DOSE_SPEC_KEYS_H
#define MO_DOSE_SPEC_KEYS_H

#include "core/base/error.h"
#include "problems/common/json-file.h"
#include "problems/dose/model.h"

typedef struct spec_reader {
    const mo_host *host;
    dose_spec *spec;
    const char *source; /* the file that gave the key being read; NULL for the command line */
    json_t *kept;       /* a list of the values made on the way, which are released together */
    mo_error error;     /* empty where the host has explained a failure itself */
} spec_reader;

/* Every function here returns nonzero on failure, as mo_plugin.open does. */
#define SPEC_FAIL(in, ...) MO_FAIL(&(in)->error, 1, __VA_ARGS__)

/* ---- spec-values.c ---- */

/* Takes over `made`. NULL, with the reason, if memory ran out. */
json_t *spec_keep(spec_reader *in, json_t *made);
/* A list of the texts between any of the `marks`, without their padding. */
json_t *spec_split(spec_reader *in, const char *text, const char *marks);
/* A list as it is, and text split at its semicolons if it has any, or else at the `marks`. */
json_t *spec_list(spec_reader *in, json_t *value, const char *marks);
/* What to add to a refusal of a list's length. */
const char *spec_comma_advice(const json_t *value);

/* `what` names the value in a refusal. */
int32_t spec_number(spec_reader *in, const json_t *value, const char *what, double *number);
/* Strictly between 0 and 1. */
int32_t spec_fraction(spec_reader *in, const json_t *value, const char *what, double *number);
int32_t spec_count(spec_reader *in, const json_t *value, size_t most, size_t *count);
/* The first refuses a negative weight and adds to *sum; the second, a sum that cannot divide. */
int32_t spec_check_weight(spec_reader *in, double weight, double *sum);
int32_t spec_check_sum(spec_reader *in, double sum);

/* ---- spec-table.c ---- */

typedef struct spec_column {
    const char *name, *other_name; /* the second may be NULL */
    const char *found;             /* whichever the file's header has, or NULL */
    bool takes_unit;               /* whether its title may end in one, as in "Dose (mg)" */
    char unit[128];                /* that of the title found; empty for the exact name */
} spec_column;

/* The path of a file that a key names, which the result then records. */
const char *spec_path(spec_reader *in, const char *name);
/* *titles is how many the header has, wanted or not. */
int32_t spec_find_columns(spec_reader *in, const char *path, spec_column *columns, size_t count,
                          size_t *titles);

/* ---- A reader for each key, in spec-guesses.c, spec-criterion.c and spec-doses.c ---- */

int32_t spec_read_parameters(spec_reader *in, json_t *value);
int32_t spec_read_prior(spec_reader *in, json_t *value);
int32_t spec_read_prior_mode(spec_reader *in, json_t *value);
int32_t spec_read_criterion(spec_reader *in, json_t *value);
int32_t spec_read_range(spec_reader *in, json_t *value);
int32_t spec_read_levels(spec_reader *in, json_t *value);
int32_t spec_read_min_weights(spec_reader *in, json_t *value);
int32_t spec_read_compare(spec_reader *in, json_t *value);

#endif
