/* The syntax of a campaign file: sections, lists and amounts. docs/campaigns.md gives the rules. */
#ifndef MO_CAMPAIGN_FILE_SYNTAX_H
#define MO_CAMPAIGN_FILE_SYNTAX_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include <metaopt/metaopt.h>

enum { INI_MOST_BYTES = 1 << 20, INI_MOST_KEYS = 200, LIST_MOST_ITEMS = 100000 };

/* Whether a line above the first section is meant as a key, and so is no title. */
typedef bool ini_key_test(const char *line);

/* Leaves a list of {kind, names, line, keys: {KEY: {text, line}}}, where `kind` is campaign,
 * algorithm or problem, and the file's lines as one text. The caller frees both, even after a
 * failure. `is_key` may be NULL. */
mo_status ini_read(FILE *file, const char *name, ini_key_test *is_key, json_t **sections,
                   char **text, mo_error *error);

/* In place, as names are compared: lower case, and '-' for '_'. */
void ini_normalise(char *name);

typedef enum list_kind {
    LIST_OF_TEXTS,
    LIST_OF_WORDS,   /* which may be followed by a comment that starts with ';' */
    LIST_OF_WHOLES,  /* likewise */
    LIST_OF_NUMBERS, /* likewise, and 1,5 is refused, since it may be one number or two */
    LIST_OF_NAMES,   /* where a range may follow a colon, as in bbob:1..24 */
    LIST_OF_ONE      /* a text that is never split */
} list_kind;

/* Leaves a list of at least one text, without quotes and with ranges spelt out. The caller releases
 * it, even after a failure. */
mo_status list_split(const char *text, list_kind kind, json_t **items, mo_error *error);

/* The value of a name in an amount, or NaN after saying why it has none. */
typedef double amount_lookup(const void *context, const char *name, mo_error *error);

/* What the names mean on one problem. */
typedef struct amount_scope {
    const char *title;
    size_t dimension;
    double optimum;      /* or NaN */
    bool seeks_opposite; /* the optimum is its least value, and it is maximised */
    double (*parameter)(const void *parameters, const char *name); /* NaN unless it is a number */
    const void *parameters;
} amount_scope;

/* The context is an amount_scope. */
amount_lookup amount_look_up;

/* A sum of products of numbers and names, each perhaps to a whole power: 1e4 * dim. */
typedef struct amount {
    double value;
    bool has_names;
    char text[200]; /* the same for any spelling of it */
} amount;

/* Without `lookup`, names count as 1. */
mo_status amount_read(const char *text, amount_lookup *lookup, const void *context, amount *read,
                      mo_error *error);

#endif
