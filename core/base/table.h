/* Columns of numbers from a CSV file as people save it. docs/files.md gives the rules. */
#ifndef MO_BASE_TABLE_H
#define MO_BASE_TABLE_H

#include <stdio.h>

#include <metaopt/metaopt.h>

#include "core/base/fields.h"

#define MO_TABLE_MOST_CELLS ((size_t)10000000)
#define MO_TABLE_MOST_TITLE_LINES 100
#define MO_TABLE_ROUNDING 0.01 /* of a total: a spreadsheet saves its numbers as it shows them */

typedef struct mo_table {
    double *cells; /* a row at a time, in the order of the columns asked for; the caller frees it */
    size_t rows;
    char *labels;  /* these two are NULL unless some columns hold text */
    size_t *lines; /* of each row, in the file */
    const char
        *lacking;   /* after a failure: the first wanted column that the header lacks, or NULL */
    mo_error doubt; /* a warning of what may have been meant otherwise, or empty */
} mo_table;

/* Reads the `count` named columns; `name` is the file's, for messages. A title with a unit,
 * such as "Time (h)", serves where none has the exact name. */
mo_status mo_table_read(FILE *file, const char *name, const char *const *columns, size_t count,
                        mo_table *table, mo_error *error);

/* Likewise, where the first `labels` of the columns hold text; the last must hold numbers. It
 * undoes what mo_text_write_csv adds. Names must be exact, since these tables' units are fixed.
 * Release the table afterwards. */
mo_status mo_table_read_labelled(FILE *file, const char *name, const char *const *columns,
                                 size_t count, size_t labels, mo_table *table, mo_error *error);
void mo_table_release(mo_table *table);

/* Whether the title is the name and then a unit in round or square brackets. */
bool mo_table_title_has_unit(mo_field title, const char *name, mo_field *unit);

/* Ends the refusal of a file in which no header was found by the line `last`. */
mo_status mo_table_no_header(size_t last, mo_error *error);

static inline const char *mo_table_label(const mo_table *table, size_t cell)
{
    return table->labels + (size_t)table->cells[cell];
}

#endif
