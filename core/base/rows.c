#include "core/base/rows.h"

#include <string.h>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/table.h"

mo_status mo_rows_next_under(mo_lines *lines, mo_header_rule rule, mo_error *error)
{
    mo_status status = mo_lines_next(lines, error);
    while (status == MO_OK && lines->text && mo_row_is_empty(lines->text)) {
        if (rule.passes_over)
            rule.passes_over(rule.reader);
        status = mo_lines_next(lines, error);
    }
    return status;
}

mo_status mo_rows_next(mo_lines *lines, mo_error *error)
{
    return mo_rows_next_under(lines, (mo_header_rule){0}, error);
}

/* The one under which the current line names the columns, or 0. */
static char header_separator(mo_header_rule rule, const char **repeated)
{
    for (const char *separator = ",;\t| "; *separator; separator++) {
        *repeated = NULL;
        if (rule.names_columns(rule.reader, *separator, repeated))
            return *separator;
    }
    return '\0';
}

mo_status mo_rows_find_header(mo_lines *lines, mo_header_rule rule, char *separator,
                              mo_error *error)
{
    mo_status status = mo_lines_next(lines, error);
    while (status == MO_OK && lines->text && lines->number <= MO_TABLE_MOST_TITLE_LINES + 1) {
        size_t line = lines->number;
        const char *repeated = NULL;
        *separator = header_separator(rule, &repeated);
        if (!*separator) {
            status = mo_lines_next(lines, error);
            continue;
        }
        /* A title or comment such as "y against x" names the columns too, but no data follow. */
        bool may_be_title = *separator == ' ' || lines->text[0] == '#';
        status = mo_rows_next_under(lines, rule, error);
        if (status != MO_OK || (may_be_title && lines->text && !rule.holds_data(rule.reader)))
            continue;
        if (repeated)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: two columns are named '%s'; rename one", lines->name,
                           line, repeated);
        return MO_OK;
    }
    *separator = '\0';
    return status;
}

bool mo_rows_suggest_total(const char *name)
{
    return strcasestr(name, "total") || mo_names_match(name, "sum");
}

size_t mo_cell_text(mo_field cell, char *text)
{
    bool is_guarded = cell.length > 1 && cell.text[0] == '\'' && strchr("=+-@", cell.text[1]);
    size_t length = 0;
    for (size_t i = is_guarded; i < cell.length; i++) {
        text[length++] = cell.text[i];
        i += cell.text[i] == '"' && i + 1 < cell.length && cell.text[i + 1] == '"';
    }
    text[length] = '\0';
    return length;
}
