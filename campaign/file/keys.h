/* What the keys of one section say. */
#ifndef MO_CAMPAIGN_FILE_KEYS_H
#define MO_CAMPAIGN_FILE_KEYS_H

#include "campaign/file/syntax.h"

typedef enum section_kind {
    SECTION_CAMPAIGN = 1,
    SECTION_ALGORITHM = 2,
    SECTION_PROBLEM = 4
} section_kind;

/* The algorithm or problem that a section names; it checks the values. */
typedef struct section_owner {
    section_kind kind;
    mo_problem *problem;
    mo_solver *solver;     /* always there, since it checks the options too */
    mo_settings *discrete; /* those of the algorithm's form for orders and assignments, or NULL */
} section_owner;

/* Objects, which start as NULL. In the first two each member is a list of values to sweep. */
typedef struct section_keys {
    json_t *values, *options, *controls;
} section_keys;

/* Adds the section's keys to `keys`, in place of any of the same name. */
mo_status keys_read(const char *path, const json_t *section, const section_owner *owner,
                    section_keys *keys, mo_error *error);
void keys_release(section_keys *keys);

/* Whether the line starts with one of the campaign's own keys and a colon. */
ini_key_test keys_start_with_colon;

#endif
