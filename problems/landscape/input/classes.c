/* Reading a table of classes. Unlike those of core/base/table.h, its columns are optional, and its
 * cells may be empty or hold a word. */
#include "problems/landscape/input/classes.h"

#include <math.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/marks.h"
#include "core/base/number.h"
#include "core/base/rows.h"
#include "core/base/table.h"

const char *const land_column_names[LAND_COLUMNS] = {"class", "name",    "habitat",    "resistance",
                                                     "cost",  "becomes", "suitability"};

static const struct {
    double least, most;
    const char *wanted;
} domains[LAND_COLUMNS] = {
    [LAND_CLASS] = {INT32_MIN, INT32_MAX, "a whole number, as in the raster"},
    [LAND_HABITAT] = {0, 1, "yes or no"},
    [LAND_RESISTANCE] = {1, LAND_LARGEST_NUMBER, "a number from 1 to 1e15, or barrier"},
    [LAND_COST] = {0, LAND_LARGEST_NUMBER, "a number from 0 to 1e15, with no currency"},
    [LAND_BECOMES] = {INT32_MIN, INT32_MAX, "the code of a habitat class, or no"},
    [LAND_SUITABILITY] = {0, 1, "a number from 0 to 1"},
};

static const struct {
    land_column column;
    const char *word;
    double value;
} words[] = {
    {LAND_HABITAT, "yes", 1},
    {LAND_HABITAT, "no", 0},
    {LAND_HABITAT, "true", 1},
    {LAND_HABITAT, "false", 0},
    {LAND_HABITAT, "y", 1},
    {LAND_HABITAT, "n", 0},
    {LAND_HABITAT, "x", 1},
    {LAND_RESISTANCE, "barrier", INFINITY},
    {LAND_RESISTANCE, "inf", INFINITY},
    {LAND_BECOMES, "no", NAN},
    {LAND_BECOMES, "none", NAN},
    {LAND_BECOMES, "false", NAN},
};

typedef struct reader {
    mo_lines lines;
    land_table *table;
    land_column needed;
    char separator;
    size_t positions[LAND_COLUMNS];
    size_t width; /* fields in the header, up to the last that has a name */
    mo_marks marks;
} reader;

/* A unit may follow in brackets, as in "Cost (EUR/ha)". */
static land_column column_named(mo_field field)
{
    for (size_t at = 0; at < field.length; at++)
        if (field.text[at] == '(' || field.text[at] == '[')
            field.length = at;
    while (field.length > 0 && field.text[field.length - 1] == ' ')
        field.length--;
    land_column column = 0;
    while (column < LAND_COLUMNS && !mo_field_is_name(field, land_column_names[column]))
        column++;
    static const char *const costs[] = {"costs",       "price",       "cost/ha",
                                        "cost per ha", "cost-per-ha", "cost per hectare"};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++)
        column = mo_field_is_name(field, costs[i]) ? LAND_COST : column;
    return column;
}

static bool names_columns(void *context, char separator, const char **repeated)
{
    reader *in = context;
    land_table *table = in->table;
    *table = (land_table){.name = table->name};
    size_t found = 0;
    const char *cursor = in->lines.text + strspn(in->lines.text, "#");
    mo_field field;
    for (size_t position = 0; mo_field_next(&cursor, separator, &field); position++) {
        if (field.length == 0)
            continue;
        in->width = position + 1;
        land_column column = column_named(field);
        if (column == LAND_COLUMNS) {
            size_t used = strlen(table->unused);
            snprintf(table->unused + used, sizeof table->unused - used, "%s'%.*s'",
                     used ? ", " : "", mo_field_shown(field), field.text);
        } else if (table->has[column]) {
            *repeated = land_column_names[column];
        } else {
            table->has[column] = true;
            in->positions[column] = position;
            found++;
        }
    }
    return found > 1 && table->has[LAND_CLASS] && table->has[in->needed];
}

/* Empty if the row ends before it. */
static mo_field field_at(const reader *in, size_t position)
{
    const char *cursor = in->lines.text;
    mo_field field = {"", 0};
    for (size_t at = 0; at <= position; at++)
        if (!mo_field_next(&cursor, in->separator, &field))
            return (mo_field){"", 0};
    return field;
}

static bool holds_code(const void *context)
{
    const reader *in = context;
    double code = 0;
    return mo_marks_whole_number(field_at(in, in->positions[LAND_CLASS]), INT32_MAX, &code);
}

static mo_status missing_header(const reader *in, mo_error *error)
{
    if (in->needed != LAND_CLASS)
        mo_error_format(error, "%s has no header line that names the columns 'class' and '%s'",
                        in->lines.name, land_column_names[in->needed]);
    else
        mo_error_format(error,
                        "%s has no header line that names the column 'class' and one of 'name', "
                        "'habitat', 'resistance', 'cost', 'becomes' and 'suitability'",
                        in->lines.name);
    return mo_table_no_header(in->lines.number, error);
}

static mo_status read_header(reader *in, mo_error *error)
{
    mo_header_rule rule = {names_columns, holds_code, in, NULL};
    mo_status status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
    return status == MO_OK && !in->separator ? missing_header(in, error) : status;
}

static bool is_missing(mo_field field)
{
    return field.length == 0 || mo_field_is_name(field, "NA") || mo_field_is_name(field, "N/A") ||
           mo_field_is_name(field, "-");
}

static bool read_cell(reader *in, land_column column, mo_field field, mo_spelt_number *cell)
{
    if (is_missing(field))
        return column != LAND_CLASS;
    for (size_t w = 0; w < sizeof words / sizeof *words; w++)
        if (words[w].column == column && mo_field_is_name(field, words[w].word)) {
            cell->value = words[w].value;
            return true;
        }
    if (column == LAND_CLASS || column == LAND_BECOMES || column == LAND_HABITAT)
        return mo_marks_whole_number(field, INT32_MAX, &cell->value);
    return mo_marks_read(&in->marks, in->lines.number, field, cell);
}

/* Where spaces separate, an empty cell cannot be seen, and would shift those after it. */
static mo_status check_width(const reader *in, mo_error *error)
{
    const char *cursor = in->lines.text;
    size_t count = 0;
    for (mo_field field; mo_field_next(&cursor, in->separator, &field); count++)
        if (count >= in->width && field.length > 0)
            return mo_lines_fail(&in->lines, error,
                                 "more fields than the header's %zu; quote any that holds a '%c'",
                                 in->width, in->separator);
    if (in->separator == ' ' && count < in->width)
        return mo_lines_fail(&in->lines, error,
                             "fewer fields than the header's %zu; write - for an empty one",
                             in->width);
    return MO_OK;
}

static mo_status read_row(reader *in, mo_error *error)
{
    land_table *table = in->table;
    if (table->count == LAND_MOST_ROWS)
        return mo_lines_fail(&in->lines, error, "a table may have %d classes", LAND_MOST_ROWS);
    mo_status status = check_width(in, error);
    if (status != MO_OK)
        return status;
    land_row row = {.line = in->lines.number};
    mo_field name = {"", 0};
    for (land_column column = 0; column < LAND_COLUMNS; column++) {
        row.cells[column].value = NAN;
        if (!table->has[column])
            continue;
        mo_field field = field_at(in, in->positions[column]);
        if (column == LAND_NAME)
            name = field;
        else if (!read_cell(in, column, field, &row.cells[column]))
            return mo_lines_fail(&in->lines, error, "'%s' must be %s, not '%.*s'",
                                 land_column_names[column], domains[column].wanted,
                                 mo_field_shown(field), field.text);
    }
    row.code = (int32_t)row.cells[LAND_CLASS].value;
    const land_row *earlier = land_table_row(table, row.code);
    if (earlier)
        return mo_lines_fail(&in->lines, error, "class %d is on line %zu too; keep one row",
                             row.code, earlier->line);
    if (!MO_MAKE_ROOM(table->rows, table->count))
        return MO_OUT_OF_MEMORY(error);
    row.name = name.length > 0 ? malloc(name.length + 1) : NULL;
    if (row.name)
        mo_cell_text(name, row.name);
    table->rows[table->count++] = row;
    return name.length > 0 && !row.name ? MO_OUT_OF_MEMORY(error) : MO_OK;
}

static mo_status settle_row(const reader *in, land_row *row, mo_error *error)
{
    for (land_column column = 0; column < LAND_COLUMNS; column++) {
        double value = mo_marks_value(&in->marks, row->cells[column]);
        if (isfinite(row->cells[column].value) &&
            (value < domains[column].least || value > domains[column].most))
            return MO_FAIL(error, MO_ERROR_INPUT, "%s, line %zu: '%s' must be %s, not %s",
                           in->lines.name, row->line, land_column_names[column],
                           domains[column].wanted, mo_number_exact(value).text);
        row->cells[column] = (mo_spelt_number){.value = value};
    }
    return MO_OK;
}

mo_status land_table_read(FILE *file, const char *name, land_column needed, land_table *table,
                          mo_error *error)
{
    *table = (land_table){.name = name};
    reader in = {.lines = {.file = file, .name = name, .quoted_breaks = true},
                 .table = table,
                 .needed = needed};
    mo_status status = read_header(&in, error);
    while (status == MO_OK && in.lines.text) {
        status = read_row(&in, error);
        if (status == MO_OK)
            status = mo_rows_next(&in.lines, error);
    }
    if (status == MO_OK && table->count == 0)
        status = MO_FAIL(error, MO_ERROR_INPUT, "%s has a header but no rows", name);
    if (status == MO_OK)
        status = mo_marks_settle(&in.marks, name, in.separator, error);
    for (size_t r = 0; status == MO_OK && r < table->count; r++)
        status = settle_row(&in, &table->rows[r], error);
    table->doubtful_line = mo_marks_doubt(&in.marks);
    mo_lines_release(&in.lines);
    return status;
}

void land_table_release(land_table *table)
{
    for (size_t r = 0; r < table->count; r++)
        free(table->rows[r].name);
    free(table->rows);
    *table = (land_table){0};
}

const land_row *land_table_row(const land_table *table, int32_t code)
{
    for (size_t r = 0; r < table->count; r++)
        if (table->rows[r].code == code)
            return &table->rows[r];
    return NULL;
}
