/* Named values, such as an algorithm's settings, as JSON objects in one form: keys in order, and
 * whole numbers as integers. Equal values then have equal texts, which identify a run. */
#ifndef MO_CAMPAIGN_VALUES_H
#define MO_CAMPAIGN_VALUES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include <metaopt/metaopt.h>

#include "core/base/number.h"

json_t *value_of_number(double number);
/* A number if the parameter takes one, and otherwise the text. */
json_t *value_of_setting(const mo_parameter *parameter, const char *text);
/* As a user would type it; `room` holds the text of a number. */
const char *value_text(const json_t *value, mo_number_text *room);

/* A new object with the members of both, in order; `over` wins, and may be NULL. */
json_t *values_merge(const json_t *under, const json_t *over);
/* Every setting that has a value. */
json_t *values_in_force(const mo_settings *settings);
/* By key and then value, numbers by size. */
int values_compare(const json_t *a, const json_t *b);

/* Takes over `fresh`, which becomes the member if there is none. NULL if memory is out. */
json_t *member_or(json_t *object, const char *key, json_t *fresh);

/* KEY=VALUE words between spaces, quoted as for a shell, which the caller frees; or NULL. */
char *values_text(const json_t *values);
/* The reverse, which spoils the text. False unless it is such words, each key once. */
bool values_read(char *text, json_t *values);

#endif
