#include "core/base/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/table-reader.h"

#define QUOTE_TITLES "; quote each title that holds a space, or rename it"

static mo_status add_row(mo_table_reader *in, mo_error *error)
{
    if ((in->table.rows + 1) * in->count > MO_TABLE_MOST_CELLS)
        return mo_lines_fail(&in->lines, error, "the table passes the limit of %zu numbers",
                             MO_TABLE_MOST_CELLS);
    if (in->table.rows == in->capacity) {
        in->capacity = in->capacity ? 2 * in->capacity : 64;
        double *cells = realloc(in->table.cells, in->capacity * in->count * sizeof *cells);
        if (!cells)
            return MO_OUT_OF_MEMORY(error);
        in->table.cells = cells;
        char *marks = realloc(in->doubtful_marks, in->capacity * in->count);
        if (!marks)
            return MO_OUT_OF_MEMORY(error);
        in->doubtful_marks = marks;
    }
    if (in->labels) {
        if (!MO_MAKE_ROOM(in->table.lines, in->table.rows))
            return MO_OUT_OF_MEMORY(error);
        in->table.lines[in->table.rows] = in->lines.number;
    }
    in->table.rows++;
    return MO_OK;
}

static mo_status read_label(mo_table_reader *in, size_t cell, mo_field field, mo_error *error)
{
    if (in->label_bytes + field.length >= in->label_capacity) {
        in->label_capacity = 2 * (in->label_bytes + field.length) + 1;
        char *labels = realloc(in->table.labels, in->label_capacity);
        if (!labels)
            return MO_OUT_OF_MEMORY(error);
        in->table.labels = labels;
    }
    in->table.cells[cell] = (double)in->label_bytes;
    in->doubtful_marks[cell] = '\0';
    in->label_bytes += mo_cell_text(field, in->table.labels + in->label_bytes) + 1;
    return MO_OK;
}

static mo_status read_cell(mo_table_reader *in, size_t column, mo_field field, mo_error *error)
{
    mo_spelt_number number;
    size_t cell = (in->table.rows - 1) * in->count + column;
    if (field.length == 0)
        return mo_lines_fail(&in->lines, error, "'%s' is empty; give a %s or delete the row",
                             in->columns[column], column < in->labels ? "name" : "number");
    if (column < in->labels)
        return read_label(in, cell, field, error);
    if (!mo_marks_read(&in->marks, in->lines.number, field, &number))
        return mo_lines_fail(&in->lines, error, "'%s' must be a finite number, not '%.*s'",
                             in->columns[column], mo_field_shown(field), field.text);
    in->table.cells[cell] = number.value;
    in->doubtful_marks[cell] = (char)(number.ambiguous ? number.decimal_mark : '\0');
    return MO_OK;
}

static void note_total(mo_table_reader *in, mo_field first)
{
    char name[sizeof in->total_name];
    snprintf(name, sizeof name, "%.*s", mo_field_shown(first), first.text);
    if (in->labels == 0 && mo_rows_suggest_total(name)) {
        in->is_total_repeated = strcmp(name, in->total_name) == 0;
        memcpy(in->total_name, name, strlen(name) + 1);
        in->total_row = in->table.rows - 1;
        in->total_line = in->lines.number;
    }
}

static mo_status read_row(mo_table_reader *in, mo_error *error)
{
    mo_status status = add_row(in, error);
    const char *cursor = in->lines.text;
    size_t position = 0;
    for (mo_field field; status == MO_OK && mo_field_next(&cursor, in->separator, &field);
         position++) {
        if (position >= in->width && field.length > 0)
            return mo_lines_fail(&in->lines, error, "more fields than the header's %zu%s",
                                 in->width,
                                 in->separator == ',' ? "; quote numbers that hold a comma" : "");
        if (position == in->last_position && mo_table_is_out_of_line(in, field))
            return mo_lines_fail(&in->lines, error,
                                 "the fields are not under their titles" QUOTE_TITLES);
        if (position == 0 && !mo_table_has_numbers_at(in, 0))
            note_total(in, field);
        for (size_t c = 0; c < in->count && status == MO_OK; c++)
            if (in->positions[c] == position)
                status = read_cell(in, c, field, error);
        mo_spelt_number number;
        if (in->separator != ',' && !in->other_marks.point && !in->other_marks.comma)
            mo_marks_read(&in->other_marks, in->lines.number, field, &number);
    }
    in->has_full_row |= position + in->loose_units >= in->width;
    if (status == MO_OK && position < in->width &&
        (in->splits_unit || (in->splits_words && !strchr(in->lines.text, ' '))))
        return mo_lines_fail(&in->lines, error, "fewer fields than the header's %zu" QUOTE_TITLES,
                             in->width);
    for (size_t c = 0; c < in->count && status == MO_OK; c++)
        if (in->positions[c] >= position)
            return mo_lines_fail(&in->lines, error, "the row ends before the column '%s'",
                                 in->columns[c]);
    return status;
}

static mo_status settle_marks(mo_table_reader *in, mo_error *error)
{
    size_t grouped = mo_marks_take_comma(&in->marks, in->other_marks.comma);
    mo_status status = mo_marks_settle(&in->marks, in->lines.name, in->separator, error);
    for (size_t cell = 0; status == MO_OK && cell < in->table.rows * in->count; cell++) {
        mo_spelt_number number = {in->table.cells[cell], in->doubtful_marks[cell], true};
        if (number.decimal_mark)
            in->table.cells[cell] = mo_marks_value(&in->marks, number);
    }
    mo_table_doubt(in, grouped, MO_MARKS_GROUPED);
    if (in->separator == ';')
        mo_table_doubt(in, mo_marks_doubt(&in->marks), MO_MARKS_DOUBT);
    return status;
}

/* A sample named Total may be like the first, and those of "Total protein" may sum by chance. */
static mo_status refuse_total(const mo_table_reader *in, mo_error *error)
{
    bool is_summed = !in->is_total_repeated && in->total_row > 1;
    for (size_t c = 0; is_summed && c < in->count; c++) {
        double sum = 0, total = in->table.cells[in->total_row * in->count + c];
        for (size_t row = 0; row < in->total_row; row++)
            sum += in->table.cells[row * in->count + c];
        is_summed = fabs(total - sum) <= MO_TABLE_ROUNDING * fabs(total);
    }
    return is_summed ? MO_FAIL(error, MO_ERROR_INPUT,
                               "%s, line %zu: the row sums those above it; delete it, or rename it "
                               "if it is no total",
                               in->lines.name, in->total_line)
                     : MO_OK;
}

void mo_table_release(mo_table *table)
{
    free(table->cells);
    free(table->labels);
    free(table->lines);
    *table = (mo_table){0};
}

static mo_status read_table(FILE *file, const char *name, const char *const *columns, size_t count,
                            size_t labels, bool takes_units, mo_table *table, mo_error *error)
{
    *table = (mo_table){0};
    if (count == 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "no column of %s was asked for", name);
    mo_table_reader in = {.lines = {.file = file, .name = name, .quoted_breaks = true},
                          .columns = columns,
                          .count = count,
                          .labels = labels,
                          .takes_units = takes_units};
    in.positions = calloc(count, sizeof *in.positions);
    mo_status status = in.positions ? mo_table_find_header(&in, error) : MO_OUT_OF_MEMORY(error);
    while (status == MO_OK && in.lines.text) {
        status = read_row(&in, error);
        if (status == MO_OK)
            status = mo_rows_next_under(&in.lines, mo_table_rule(&in), error);
    }
    if (status == MO_OK && in.table.rows == 0)
        status = MO_FAIL(error, MO_ERROR_INPUT, "%s has a header but no rows", name);
    /* An unwanted title of two words would have shifted the wanted ones after it. */
    if (status == MO_OK && in.separator == ' ' && !in.has_full_row && in.last_position >= count)
        mo_table_doubt(&in, in.lines.number,
                       "every row has fewer fields than the header" QUOTE_TITLES);
    if (status == MO_OK)
        status = settle_marks(&in, error);
    if (status == MO_OK)
        status = refuse_total(&in, error);

    if (status == MO_OK)
        *table = in.table;
    else
        mo_table_release(&in.table);
    if (status == MO_ERROR_INPUT && in.lacks_header)
        table->lacking = in.nearest.lacking;
    free(in.doubtful_marks);
    free(in.positions);
    mo_lines_release(&in.lines);
    return status;
}

mo_status mo_table_read(FILE *file, const char *name, const char *const *columns, size_t count,
                        mo_table *table, mo_error *error)
{
    return read_table(file, name, columns, count, 0, true, table, error);
}

mo_status mo_table_read_labelled(FILE *file, const char *name, const char *const *columns,
                                 size_t count, size_t labels, mo_table *table, mo_error *error)
{
    return read_table(file, name, columns, count, labels, false, table, error);
}
