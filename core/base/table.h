/* Columns of numbers from a CSV file as people save it. docs/files.md gives the rules. */
#ifndef MO_BASE_TABLE_H
#define MO_BASE_TABLE_H

#include <stdio.h>

#include <metaopt/metaopt.h>

#define MO_TABLE_MOST_CELLS ((size_t)10000000)
#define MO_TABLE_MOST_TITLE_LINES 100

typedef struct mo_table {
    double *cells; /* a row at a time, in the order of the columns asked for; the caller frees it */
    size_t rows;
} mo_table;

/* Reads the `count` named columns; `name` is the file's, for messages. */
mo_status mo_table_read(FILE *file, const char *name, const char *const *columns, size_t count,
                        mo_table *table, mo_error *error);

#endif
