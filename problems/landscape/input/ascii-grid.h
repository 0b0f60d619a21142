/* A check of an ESRI or GRASS ASCII grid's text. GDAL reads a word as 0, and a row that is too long
 * as the start of the next, and says nothing. */
#ifndef MO_LANDSCAPE_ASCII_GRID_H
#define MO_LANDSCAPE_ASCII_GRID_H

#include "core/base/lines.h"

/* Takes the place of each *, which is GRASS's no data and GDAL's 0. */
#define LAND_STAR_TEXT "-2147483648"
#define LAND_STAR_VALUE INT32_MIN

/* GDAL takes no byte-order mark or title before the header, and no nan straight after it. */
typedef struct land_grid_mending {
    bool is_needed;
    long header, cells; /* where the former starts, and where a space is lacking; or -1 */
    size_t stars;       /* in a grid of GRASS's */
} land_grid_mending;

/* Of a file of any kind. */
land_grid_mending land_ascii_grid_survey(FILE *file);
bool land_ascii_grid_mend(FILE *file, land_grid_mending mending, FILE *copy);

/* Succeeds if the header is followed by exactly that many cells, each a number, NaN or
 * GRASS's null. */
mo_status land_ascii_grid_check(FILE *file, const char *name, size_t width, size_t height,
                                bool *has_nan, mo_error *error);
/* For a file that GDAL refused: fails with the likely cause if it seems meant as such a grid. */
mo_status land_ascii_grid_explain(FILE *file, const char *name, mo_error *error);

#endif
