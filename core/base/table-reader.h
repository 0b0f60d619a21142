/* What table-header.c, which finds the columns, shares with table.c, which reads the rows. */
#ifndef MO_BASE_TABLE_READER_H
#define MO_BASE_TABLE_READER_H

#include "core/base/marks.h"
#include "core/base/rows.h"
#include "core/base/table.h"

/* The line that came nearest to being the header, for the refusal. */
typedef struct mo_near_miss {
    size_t score, line, found;
    const char *lacking;
    mo_error wanted, titles;
} mo_near_miss;

typedef struct mo_table_reader {
    mo_lines lines;
    const char *const *columns;
    size_t count, labels;
    bool takes_units, used_unit, lacks_header;
    mo_near_miss nearest;

    char separator;
    size_t width;      /* fields in the header, up to the last that has a name */
    size_t *positions; /* of the wanted columns in it */
    /* Whether a space before a wanted column may lie inside a title: ahead of a unit, or in a
     * header that has tabs too. */
    bool splits_unit, splits_words;
    size_t last_position, tabs_before_last, tabs; /* the latter two in the header */
    size_t loose_units; /* fields of the header, such as (m), that are no titles */
    bool has_full_row;
    /* The last row that is named like a total, and whether the one before had the same name. */
    size_t total_row, total_line;
    char total_name[32];
    bool is_total_repeated;

    mo_table table;
    size_t capacity;             /* in rows */
    char *doubtful_marks;        /* for each cell, the mark that may group thousands, or 0 */
    mo_marks marks, other_marks; /* of the wanted numbers, and of all until one shows its mark */
    size_t label_bytes, label_capacity;
} mo_table_reader;

/* Leaves the first row as the current line. */
mo_status mo_table_find_header(mo_table_reader *in, mo_error *error);
/* Keeps the first doubt. A line of 0 is none. */
void mo_table_doubt(mo_table_reader *in, size_t line, const char *text);
mo_header_rule mo_table_rule(mo_table_reader *in);
bool mo_table_has_numbers_at(const mo_table_reader *in, size_t position);
/* Whether tabs separate the fields after all, so that a title with a space has shifted the rest. */
bool mo_table_is_out_of_line(const mo_table_reader *in, mo_field last);

#endif
