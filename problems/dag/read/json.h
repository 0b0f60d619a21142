/* Steps through the outer objects and lists of a JSON text, and has Jansson parse one record at a
 * time: as a whole, its tree would be ten times the size of the file. */
#ifndef MO_DAG_READ_JSON_H
#define MO_DAG_READ_JSON_H

#include <jansson.h>

#include "problems/dag/read/source.h"

/* Start as {.source = ..., .at = source->text}. After a failure every step returns false. */
typedef struct dag_json {
    dag_source *source;
    const char *at;
    size_t line; /* where the last key, value or bracket began */
    bool has_just_entered;
    json_t *key, *value;
} dag_json;

/* Steps into an object or a list, by its bracket. `what` names it in a refusal. */
bool dag_json_enter(dag_json *json, char bracket, const char *what);
/* These step to the next value, which the caller must enter or take, or out after the last. */
const char *dag_json_next_key(dag_json *json);
bool dag_json_next_item(dag_json *json);
/* The value, lent until the next is taken; or NULL. */
json_t *dag_json_take(dag_json *json);
/* Takes the value only if it is null. */
bool dag_json_skip_null(dag_json *json);
/* Checks that nothing follows, and releases what was lent. */
bool dag_json_finish(dag_json *json);

#endif
