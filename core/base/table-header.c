/* Finds a table's header, and the wanted columns in it. */
#include <string.h>

#include "core/base/error.h"
#include "core/base/table-reader.h"

enum { MOST_LISTED_BYTES = 400 };

bool mo_table_title_has_unit(mo_field title, const char *name, mo_field *unit)
{
    const char *last = title.length ? title.text + title.length - 1 : "";
    if (*last != ')' && *last != ']')
        return false;
    const char *open = memchr(title.text, *last == ')' ? '(' : '[', title.length);
    if (!open)
        return false;
    mo_field stem = {title.text, (size_t)(open - title.text)};
    while (stem.length > 0 && stem.text[stem.length - 1] == ' ')
        stem.length--;
    if (!mo_field_is_name(stem, name))
        return false;
    *unit = (mo_field){open + 1, (size_t)(last - open - 1)};
    return true;
}

static const char *titles_of(const mo_table_reader *in)
{
    return in->lines.text + strspn(in->lines.text, "#");
}

/* Returns how many titles match the column, with a unit or else exactly. */
static size_t place_column(mo_table_reader *in, size_t column, char separator, bool with_unit)
{
    size_t matches = 0;
    const char *cursor = titles_of(in), *name = in->columns[column];
    mo_field field, unit;
    for (size_t position = 0; mo_field_next(&cursor, separator, &field); position++)
        if (with_unit ? mo_table_title_has_unit(field, name, &unit)
                      : mo_field_is_name(field, name)) {
            in->positions[column] = position;
            matches++;
        }
    return matches;
}

static bool has_title_in_its_case(const mo_table_reader *in, const char *name, char separator,
                                  bool with_unit)
{
    const char *cursor = titles_of(in);
    for (mo_field field, unit; mo_field_next(&cursor, separator, &field);)
        if (strncmp(field.text, name, strlen(name)) == 0 &&
            (with_unit ? mo_table_title_has_unit(field, name, &unit)
                       : mo_field_is_name(field, name)))
            return true;
    return false;
}

static size_t count_tabs(const char *from, const char *to)
{
    size_t tabs = 0;
    for (; from < to; from++)
        tabs += *from == '\t';
    return tabs;
}

static size_t count_inner_tabs(const char *text)
{
    const char *end = text + strlen(text);
    while (end > text && (end[-1] == '\t' || end[-1] == ' '))
        end--;
    return count_tabs(text, end);
}

/* The more names the nearer; then a real separator beats the spaces of a title. */
static void note_near_miss(mo_table_reader *in, char separator, size_t found)
{
    size_t score = 3 * found + (in->width < 2 ? 0 : separator == ' ' ? 1 : 2);
    if (score <= in->nearest.score)
        return;
    mo_near_miss miss = {.score = score, .line = in->lines.number, .found = found};
    const char *cursor = titles_of(in);
    for (mo_field field; mo_field_next(&cursor, separator, &field);) {
        if (found == 0 && mo_field_number(field, &(mo_spelt_number){0}))
            return;
        if (strlen(miss.titles.message) > MOST_LISTED_BYTES) {
            mo_error_append(&miss.titles, ", ...");
            break;
        }
        if (field.length > 0)
            mo_error_append(&miss.titles, "%s'%.*s'", *miss.titles.message ? ", " : "",
                            mo_field_shown(field), field.text);
    }
    for (size_t c = 0; c < in->count; c++)
        if (in->positions[c] == SIZE_MAX) {
            mo_error_append(&miss.wanted, "%s'%s'", miss.lacking ? " or " : "", in->columns[c]);
            miss.lacking = miss.lacking ? miss.lacking : in->columns[c];
        }
    in->nearest = miss;
}

static bool is_unit(mo_field field)
{
    return *field.text == '(' || *field.text == '[';
}

static void note_split_titles(mo_table_reader *in, char separator)
{
    size_t last = 0;
    for (size_t c = 0; c < in->count; c++)
        last = in->positions[c] > last ? in->positions[c] : last;
    in->splits_unit = in->splits_words = false;
    const char *cursor = titles_of(in), *gap = NULL;
    in->last_position = last;
    in->tabs = count_inner_tabs(cursor);
    mo_field field;
    for (size_t position = 0;
         separator == ' ' && position <= last && mo_field_next(&cursor, ' ', &field); position++) {
        if (gap && !memchr(gap, '\t', (size_t)(field.text - gap))) {
            in->splits_unit |= is_unit(field);
            in->splits_words |= in->tabs > 0;
        }
        gap = field.text + field.length;
        in->tabs_before_last = position == last ? count_tabs(titles_of(in), field.text) : 0;
    }
}

static bool names_columns(void *context, char separator, const char **repeated)
{
    mo_table_reader *in = context;
    const char *cursor = titles_of(in);
    mo_field field;
    in->width = in->loose_units = 0;
    for (size_t position = 0; mo_field_next(&cursor, separator, &field); position++)
        if (field.length > 0) {
            in->width = position + 1;
            in->loose_units += is_unit(field);
        }
    size_t found = 0;
    in->used_unit = false;
    *in->table.doubt.message = '\0';
    for (size_t c = 0; c < in->count; c++) {
        in->positions[c] = SIZE_MAX;
        size_t matches = place_column(in, c, separator, false);
        if (matches == 0 && in->takes_units) {
            matches = place_column(in, c, separator, true);
            in->used_unit |= matches > 0;
        } else if (in->takes_units) { /* as with the titles "t" and "T (K)" for T */
            matches += !has_title_in_its_case(in, in->columns[c], separator, false) &&
                       has_title_in_its_case(in, in->columns[c], separator, true);
        }
        found += matches > 0;
        if (matches > 1)
            *repeated = in->columns[c];
    }
    if (found < in->count)
        note_near_miss(in, separator, found);
    else
        note_split_titles(in, separator);
    return found == in->count;
}

static bool has_number_in(const mo_table_reader *in, size_t column)
{
    const char *cursor = in->lines.text;
    mo_field field;
    for (size_t position = 0; mo_field_next(&cursor, in->separator, &field); position++)
        if (position == in->positions[column])
            return mo_field_number(field, &(mo_spelt_number){0});
    return false;
}

static bool holds_numbers(const void *context)
{
    const mo_table_reader *in = context;
    size_t column = in->labels;
    while (column < in->count && has_number_in(in, column))
        column++;
    if (column == in->count)
        return true;
    /* A row with a fault is a row too. */
    const char *line = in->lines.text;
    mo_field field;
    for (size_t skipped = 0; in->labels && skipped < in->positions[in->count - 1]; skipped++)
        if (!mo_field_next(&line, in->separator, &field) || !line)
            return false;
    line += strspn(line, " \t\"+-.");
    return *line >= '0' && *line <= '9';
}

mo_status mo_table_no_header(size_t last, mo_error *error)
{
    if (last > MO_TABLE_MOST_TITLE_LINES + 1)
        mo_error_append(error, "; at most %d lines may come before the header",
                        MO_TABLE_MOST_TITLE_LINES);
    return MO_ERROR_INPUT;
}

static mo_status missing_header(const mo_table_reader *in, mo_error *error)
{
    const mo_near_miss *miss = &in->nearest;
    if (miss->lacking) {
        mo_error_format(error, "%s has no %s among the columns on line %zu: %s", in->lines.name,
                        miss->wanted.message, miss->line, miss->titles.message);
        return miss->found ? MO_ERROR_INPUT : mo_table_no_header(in->lines.number, error);
    }
    mo_error_format(error, "%s has no header line that names the column%s", in->lines.name,
                    in->count > 1 ? "s" : "");
    for (size_t c = 0; c < in->count; c++)
        mo_error_append(error, "%s '%s'", c ? "," : "", in->columns[c]);
    return mo_table_no_header(in->lines.number, error);
}

bool mo_table_has_numbers_at(const mo_table_reader *in, size_t position)
{
    for (size_t c = in->labels; c < in->count; c++)
        if (in->positions[c] == position)
            return true;
    return false;
}

void mo_table_doubt(mo_table_reader *in, size_t line, const char *text)
{
    if (line > 0 && !*in->table.doubt.message)
        mo_error_format(&in->table.doubt, "%s, line %zu: %s", in->lines.name, line, text);
}

/* A spreadsheet does not quote a label such as #1. */
static void doubt_comment(void *context)
{
    mo_table_reader *in = context;
    const char *text = in->lines.text;
    if (text[0] == '#' && !strchr(" \t#", text[1]) && has_number_in(in, in->count - 1) &&
        !mo_table_has_numbers_at(in, 0))
        mo_table_doubt(in, in->lines.number,
                       "a row that starts with # is a comment, and is left out; if it is data, "
                       "remove the #");
}

mo_header_rule mo_table_rule(mo_table_reader *in)
{
    return (mo_header_rule){names_columns, holds_numbers, in, doubt_comment};
}

static bool start_again(mo_table_reader *in, long start, bool takes_units)
{
    mo_lines fresh = {.file = in->lines.file, .name = in->lines.name, .quoted_breaks = true};
    if (start < 0 || fseek(fresh.file, start, SEEK_SET) != 0)
        return false;
    mo_lines_release(&in->lines);
    in->lines = fresh;
    in->takes_units = takes_units;
    return true;
}

mo_status mo_table_find_header(mo_table_reader *in, mo_error *error)
{
    mo_header_rule rule = mo_table_rule(in);
    long start = ftell(in->lines.file);
    mo_status status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
    /* A line with units and no numbers under it may be a title above the exact header. */
    if (status == MO_OK && in->separator && in->used_unit && !has_number_in(in, in->count - 1) &&
        start_again(in, start, false)) {
        status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
        if (status == MO_OK && !in->separator && start_again(in, start, true))
            status = mo_rows_find_header(&in->lines, rule, &in->separator, error);
    }
    in->lacks_header = status == MO_OK && !in->separator;
    return in->lacks_header ? missing_header(in, error) : status;
}

bool mo_table_is_out_of_line(const mo_table_reader *in, mo_field last)
{
    const char *text = in->lines.text;
    return in->splits_words && count_inner_tabs(text) == in->tabs &&
           count_tabs(text, last.text) != in->tabs_before_last;
}
