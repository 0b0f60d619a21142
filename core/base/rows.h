/* The header and the rows of a table, by the rules of docs/files.md. */
#ifndef MO_BASE_ROWS_H
#define MO_BASE_ROWS_H

#include "core/base/fields.h"
#include "core/base/lines.h"

/* As mo_lines_next, but passes over empty rows and comments. */
mo_status mo_rows_next(mo_lines *lines, mo_error *error);

/* What a reader wants of its header. Both tests look at the current line. */
typedef struct mo_header_rule {
    /* Whether it names the columns; one that it names twice is put in *repeated. */
    bool (*names_columns)(void *reader, char separator, const char **repeated);
    /* Whether it could be a row under the last header, whose *separator is set by then. */
    bool (*holds_data)(const void *reader);
    void *reader;
    /* Sees each line that is passed over under that header; may be NULL. */
    void (*passes_over)(void *reader);
} mo_header_rule;

/* As mo_rows_next, under a header. */
mo_status mo_rows_next_under(mo_lines *lines, mo_header_rule rule, mo_error *error);

/* Leaves the first row after the header as the current line. *separator is 0 if there is no
 * header, which is for the caller to explain. */
mo_status mo_rows_find_header(mo_lines *lines, mo_header_rule rule, char *separator,
                              mo_error *error);

/* Whether a spreadsheet might give this name to a row that sums others. */
bool mo_rows_suggest_total(const char *name);

/* Writes the cell as it was before mo_text_write_csv, in at most cell.length + 1 bytes, and returns
 * its length. */
size_t mo_cell_text(mo_field cell, char *text);

#endif
