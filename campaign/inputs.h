/* The files that a search depends on, with their hashes, as `inputs` in the JSON result. */
#ifndef MO_CAMPAIGN_INPUTS_H
#define MO_CAMPAIGN_INPUTS_H

#include <jansson.h>

#include <metaopt/metaopt.h>

/* Its `path` and `sha256`. A pipe has been read already, so its hash is null. */
json_t *inputs_of_file(const char *path);
/* An open problem's `plugin` and `files`, and `start` unless that is NULL. */
json_t *inputs_of_problem(const mo_problem *problem, const char *start);
/* Adds `algorithm` if that is a plugin. Returns `inputs`, which may be NULL. */
json_t *inputs_with_algorithm(json_t *inputs, const mo_algorithm_info *algorithm);
/* The same for the solver's, and `policy` if its controller is a file. */
json_t *inputs_with_solver(json_t *inputs, const mo_solver *solver);
const char *inputs_policy_path(const mo_solver *solver); /* or NULL */

/* The path of the `algorithm`, the `policy`, the `plugin` or one of the `files` that were there
 * before, if it differs now. */
const char *inputs_find_change(const json_t *before, const json_t *now);
/* Adds the files to the object `seen`, by path. Returns one that is there in another version, or
 * NULL. */
const char *inputs_find_clash(json_t *seen, json_t *inputs);

#endif
