/* Whether 1,234 is above a thousand, by the rules of docs/files.md. */
#ifndef MO_BASE_MARKS_H
#define MO_BASE_MARKS_H

#include <metaopt/metaopt.h>

#include "core/base/fields.h"

/* Start zeroed. */
typedef struct mo_marks {
    size_t point, comma; /* the lines where each was first seen; 0 if never */
    size_t doubtful_point, doubtful_comma;
    char doubtful_text[16]; /* the number on the line of doubtful_comma */
    char settled;           /* the file's mark, or 0 if nothing shows it */
} mo_marks;

/* As mo_field_number, and notes the mark. */
bool mo_marks_read(mo_marks *marks, size_t line, mo_field field, mo_spelt_number *number);

/* Where the numbers read show no mark, takes the comma on that line of another column, if not 0.
 * It may be a list's, so this returns the line of a number that it makes 1,000 times larger, or 0.
 */
size_t mo_marks_take_comma(mo_marks *marks, size_t line);
#define MO_MARKS_GROUPED                                                                           \
    "the point is read as grouping thousands, since another column has a decimal comma"

/* For when the whole file has been read. It refuses a file that has both marks, and a number like
 * 1,234 that no other settles. */
mo_status mo_marks_settle(mo_marks *marks, const char *name, char separator, mo_error *error);
/* The same, but leaves such a number to a caller whose format tells what it means. */
mo_status mo_marks_infer(mo_marks *marks, const char *name, char separator, mo_error *error);

/* These are for settled marks. The first line with a number like 1.234 that no other settles; or
 * 0. */
size_t mo_marks_doubt(const mo_marks *marks);
#define MO_MARKS_DOUBT "the point is read as a decimal mark; if it groups thousands, remove it"
double mo_marks_value(const mo_marks *marks, mo_spelt_number number);

/* These need no marks: 1,234 may mean two things, so it is no number to them. */
bool mo_marks_sure_number(mo_field field, double most, double *value);
bool mo_marks_whole_number(mo_field field, double most, double *value);

#endif
