/* What the plugins' readers of files share. */
#ifndef MO_COMMON_READING_H
#define MO_COMMON_READING_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/rows.h"
#include "core/base/table.h"

/* NULL after explaining why. */
static inline FILE *reading_open(const char *path, mo_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        mo_error_format(error, "cannot read '%s': %s", path, strerror(errno));
    return file;
}

/* Whether the line, as a header with that separator, has the column. */
bool reading_has_column(const char *line, char separator, const char *column);
/* The title that is the column's name and then a unit; its text is NULL if there is none. */
mo_field reading_title_with_unit(const char *line, char separator, const char *column,
                                 mo_field *unit);

static inline void reading_warn(const mo_host *host, const mo_error *doubt)
{
    if (*doubt->message)
        host->message(host, MO_MESSAGE_WARNING, "%s", doubt->message);
}

/* Refuses a row with the name of a total whose numbers do sum those above. Each row of the table is
 * a name and two numbers. */
mo_status reading_refuse_totals(const mo_table *table, const char *path, mo_error *error);

#endif
