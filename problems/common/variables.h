/* Variables as users declare them: x=-2:2,n=1:9:int,r=1e-6:1:log,kind=a|b|c,v[30]=0:1 */
#ifndef MO_PROBLEMS_VARIABLES_H
#define MO_PROBLEMS_VARIABLES_H

#include <stdbool.h>

#include <metaopt/abi.h>

enum { MOST_DECLARATIONS = 1000, MOST_VARIABLES = 100000 };

typedef struct declaration {
    const char *name;
    bool indexed;
    size_t first, count; /* among the shape's variables */
    double lower, upper;
    uint32_t kind;
    const char *categories; /* or NULL */
} declaration;

typedef struct variables {
    declaration *declared;
    size_t count;
} variables;

/* Fills the shape's variables too. All memory is the host's. Returns as mo_plugin.open does. */
int32_t variables_read(const mo_host *host, const char *text, variables *found, mo_shape *shape);

/* The length of the name that starts `text`, or 0. Letters beyond ASCII are welcome. */
size_t name_length(const char *text);
/* Copies the category at `position`, from 0; false if there is none. */
bool category_at(const char *categories, size_t position, char *label, size_t size);

/* Writes the group "variables": each of the shape's by name. */
void variables_report(const mo_shape *shape, const double *x, const mo_report *report);

#define BOUNDS_PARAMETER                                                                           \
    {"bounds", MO_TYPE_TEXT,                                                                       \
     0,        NULL,                                                                               \
     0,        0,                                                                                  \
     NULL,     "the variables, as in x=-2:2,n=1:9:int,r=1e-6:1:log,kind=a|b|c,v[30]=0:1"}

#endif
