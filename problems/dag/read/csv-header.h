/* Which column of a plain CSV file of tasks holds what, and in which unit. */
#ifndef MO_DAG_READ_CSV_HEADER_H
#define MO_DAG_READ_CSV_HEADER_H

#include "problems/dag/read/rows.h"

/* A file may have both an id and a name for each task. */
enum { CSV_NAME, CSV_OTHER_NAME, CSV_PARENTS, CSV_WORK, CSV_MEMORY, CSV_OUTPUT, CSV_ROLES };

typedef struct csv_header {
    size_t columns[CSV_ROLES]; /* or DAG_NO_COLUMN */
    double units[CSV_ROLES];   /* in seconds or bytes */
    size_t width;              /* up to the last column that has a name */
    bool joins_words;          /* of titles, where spaces separate */
} csv_header;

/* Of a row that dag_starts_csv accepts. Warns of columns that seem to be meant but are not read. */
bool csv_header_read(const dag_rows *rows, size_t row, csv_header *header);
/* CSV_ROLES for a column that is ignored. */
size_t csv_role_at(const csv_header *header, size_t position);

#endif
