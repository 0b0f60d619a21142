/* The fields of a line of a table, and numbers as spreadsheets spell them. */
#ifndef MO_BASE_FIELDS_H
#define MO_BASE_FIELDS_H

#include <stdbool.h>
#include <stddef.h>

/* Points into the line, past any padding and quotes. */
typedef struct mo_field {
    const char *text;
    size_t length;
} mo_field;

/* Takes the field at *cursor, which becomes NULL after the last; false if there was none.
 * With the separator ' ', runs of spaces and tabs separate, and no field is empty. */
bool mo_field_next(const char **cursor, char separator, mo_field *field);

/* Whether a line holds only separators or a comment that starts with '#'. */
bool mo_row_is_empty(const char *line);

bool mo_field_is_name(mo_field field, const char *name);
/* The length to print of a field that a message quotes. */
int mo_field_shown(mo_field field);

typedef struct mo_spelt_number {
    double value;
    char decimal_mark; /* '.' or ',' where the spelling shows or suggests one, else 0 */
    bool ambiguous;    /* as in 1,234: read with a decimal mark, but it may group thousands */
} mo_spelt_number;

/* Reads 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 and the like. False if it is no finite number. */
bool mo_field_number(mo_field field, mo_spelt_number *number);

#endif
