/* Points from text, one a line. docs/files.md gives the rules. */
#ifndef MO_BASE_POINTS_H
#define MO_BASE_POINTS_H

#include "core/base/lines.h"

/* Start as {.lines = {.file = ..., .name = ...}, .dimension = ...}; release `lines` at the end. */
typedef struct mo_points {
    mo_lines lines;
    size_t dimension;
    const char *const *names; /* of the variables; may be NULL, for x1, x2, ... */
    size_t count;             /* points read so far */
    size_t title_line;        /* the first line passed over as a title or header, or 0 */
} mo_points;

/* Reads the next point into x. At the end of the file, points->lines.text is NULL. */
mo_status mo_points_next(mo_points *points, double *x, mo_error *error);

#endif
