/* Formulas, compiled for the machine. docs/problems.md gives the language. Calls return as
 * mo_plugin.open does, and `what` names the text in messages. */
#ifndef MO_PROBLEMS_FORMULA_H
#define MO_PROBLEMS_FORMULA_H

#include "problems/common/builder.h"
#include "problems/common/variables.h"

enum { MOST_COLUMNS = 64 };

/* Start as {.host = ..., .variables = ...}, and release it at the end. */
typedef struct formula {
    const mo_host *host;
    variables variables;
    bool reads_table; /* whether a name that is no variable is a column */
    const char *columns[MOST_COLUMNS + 1];
    size_t column_count;
    uint32_t inequalities, equalities;
    /* The first constraint with < or > on a variable that is not real, in the caller's text. */
    const char *strict;
    int strict_length;
    builder built;
} formula;

int32_t formula_read(formula *into, const char *what, const char *text);
/* Relations separated by ';', which may be NULL. */
int32_t formula_read_constraints(formula *into, const char *what, const char *text);
int32_t formula_constant(const mo_host *host, const char *what, const char *text, double *value);

/* Puts the program in the shape, with room for `rows` of the table, and returns it or NULL. */
program *formula_finish(const formula *read, size_t rows, mo_shape *shape);
/* Whether its code from that step on reads the variable, or any of its elements. */
bool formula_reads(const formula *read, size_t first_step, const declaration *variable);
void formula_release(formula *read);

#endif
