#ifndef MO_FIT_H
#define MO_FIT_H

#include "problems/common/formula.h"

typedef struct fit {
    mo_shape shape;
    const program *compiled; /* its last column is the response */
    const char *const *columns;
    const char *model;
} fit;

/* The formula's columns, of which the last is the response, for the caller to free; or NULL after
 * explaining through the host. */
double *fit_read_data(const formula *read, size_t *rows);

/* Writes "rss" and "rows", and the picture if the report takes files. */
void fit_report(const fit *fitted, const double *x, const mo_report *report);

#endif
