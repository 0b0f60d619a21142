#include "problems/common/reading.h"

#include <math.h>

#include "core/base/fields.h"

enum { NUMBERS = 2, COLUMNS = 1 + NUMBERS };

bool reading_has_column(const char *line, char separator, const char *column)
{
    line += strspn(line, "#");
    for (mo_field field; mo_field_next(&line, separator, &field);)
        if (mo_field_is_name(field, column))
            return true;
    return false;
}

mo_field reading_title_with_unit(const char *line, char separator, const char *column,
                                 mo_field *unit)
{
    line += strspn(line, "#");
    for (mo_field title; mo_field_next(&line, separator, &title);)
        if (mo_table_title_has_unit(title, column, unit))
            return title;
    return (mo_field){NULL, 0};
}

typedef struct tally {
    double sums[NUMBERS];
    size_t rows;
} tally;

static void add_row(tally *above, const double *numbers)
{
    for (size_t k = 0; k < NUMBERS; k++)
        above->sums[k] += numbers[k];
    above->rows++;
}

/* One row is not enough: a place named Total may lie beside the first. */
static bool is_summed(const tally *above, const double *numbers)
{
    for (size_t k = 0; k < NUMBERS; k++)
        if (fabs(numbers[k] - above->sums[k]) > MO_TABLE_ROUNDING * fabs(numbers[k]))
            return false;
    return above->rows > 1;
}

mo_status reading_refuse_totals(const mo_table *table, const char *path, mo_error *error)
{
    tally all = {0}, group = {0}; /* the second is for a subtotal */
    for (size_t row = 0; row < table->rows; row++) {
        const char *name = mo_table_label(table, row * COLUMNS);
        const double *numbers = table->cells + row * COLUMNS + 1;
        if (!mo_rows_suggest_total(name)) {
            add_row(&all, numbers);
            add_row(&group, numbers);
        } else if (is_summed(&all, numbers) || is_summed(&group, numbers)) {
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: '%.60s' sums the rows above it; delete the row, or "
                           "rename it if it is no total",
                           path, table->lines[row], name);
        } else {
            group = (tally){0};
        }
    }
    return MO_OK;
}
