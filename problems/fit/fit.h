#ifndef MO_FIT_H
#define MO_FIT_H

#include "problems/common/formula.h"

typedef struct fit {
    mo_shape shape;
    const program *compiled; /* its last column is the response */
    const char *const *columns;
    const char *model;
} fit;

/* Writes "rss", and the picture if the report takes files. */
void fit_report(const fit *fitted, const double *x, const mo_report *report);

#endif
