#include "core/base/points.h"

#include <string.h>

#include "core/base/error.h"
#include "core/base/fields.h"
#include "core/base/table.h"

/* In a header: each is compared with every variable. */
enum { MOST_UNKNOWN_TITLES = 20 };

/* One way of splitting a line. */
typedef struct reading {
    size_t fields, numbers;
    bool opens_with_number;
    bool has_point, has_comma; /* as decimal marks */
    mo_field bad;              /* the first field that is no number; its text is NULL if all are */
    mo_field doubtful;         /* the first whose comma may group thousands */
} reading;

static void take_field(reading *so_far, mo_field field, char separator, double *x, size_t dimension)
{
    mo_spelt_number number;
    if (mo_field_number(field, &number)) {
        if (so_far->fields < dimension)
            x[so_far->fields] = number.value;
        if (number.ambiguous && number.decimal_mark == ',' && separator != ';' && separator != '|')
            so_far->doubtful = field;
        so_far->has_point |= number.decimal_mark == '.';
        so_far->has_comma |= number.decimal_mark == ',';
        so_far->opens_with_number |= so_far->fields == 0;
        so_far->numbers++;
    } else if (!so_far->bad.text) {
        so_far->bad = field;
    }
    so_far->fields++;
}

/* Where commas separate, spaces and tabs do too. */
static void take_words(reading *so_far, mo_field field, double *x, size_t dimension)
{
    const char *end = field.text + field.length;
    const char *word = field.text;
    do {
        const char *past = word;
        while (past < end && *past != ' ' && *past != '\t')
            past++;
        take_field(so_far, (mo_field){word, (size_t)(past - word)}, ',', x, dimension);
        for (word = past; word < end && (*word == ' ' || *word == '\t');)
            word++;
    } while (word < end);
}

static reading read_line(const char *line, char separator, double *x, size_t dimension)
{
    reading so_far = {0};
    const char trailing[] = {separator, ' ', '\t', '\0'};
    mo_field field;
    while (line && line[strspn(line, trailing)] != '\0' && mo_field_next(&line, separator, &field))
        if (separator == ',')
            take_words(&so_far, field, x, dimension);
        else
            take_field(&so_far, field, separator, x, dimension);
    return so_far;
}

static bool is_point(reading line, size_t dimension)
{
    return line.fields == dimension && line.numbers == dimension;
}

/* Commas separate numbers unless semicolons do, or only decimal commas give the right count. */
static reading read_best_way(const char *line, double *x, size_t dimension)
{
    if (strpbrk(line, ";|"))
        return read_line(line, strchr(line, ';') ? ';' : '|', x, dimension);
    reading by_commas = read_line(line, ',', x, dimension);
    if (is_point(by_commas, dimension) || (dimension == 1 && !strchr(line, '"')))
        return by_commas;
    reading by_blanks = read_line(line, ' ', x, dimension);
    return is_point(by_blanks, dimension) ? by_blanks : by_commas;
}

/* So that a result's "x" can be pasted. */
static char *without_brackets(char *line, const char *pair)
{
    line += strspn(line, " \t");
    char *close = strrchr(line, pair[1]);
    if (*line != pair[0] || !close || close[1 + strspn(close + 1, " \t,")] != '\0')
        return line;
    *close = '\0';
    return line + 1;
}

/* A first point with one mistyped number must be an error, not a title. */
static bool is_title(reading line, size_t dimension)
{
    if (line.bad.text && (mo_field_is_name(line.bad, "nan") || mo_field_is_name(line.bad, "inf")))
        return false;
    if (line.opens_with_number || line.numbers >= dimension)
        return false;
    return 2 * line.numbers < line.fields + (line.fields != dimension);
}

/* The variable that a header's field names, or the dimension if none. */
static size_t variable_named(const mo_points *points, mo_field field, size_t likely)
{
    for (size_t tried = 0; tried < points->dimension; tried++) {
        size_t j = (likely + tried) % points->dimension;
        char numbered[24];
        snprintf(numbered, sizeof numbered, "x%zu", j + 1);
        const char *name = points->names && points->names[j] ? points->names[j] : numbered;
        if (mo_field_is_name(field, name) || mo_table_title_has_unit(field, name, &(mo_field){0}))
            return j;
    }
    return points->dimension;
}

/* Passes over a unit that spaces have parted from its name, and drops Python's quotes. */
static bool next_title(const char **cursor, char separator, mo_field *title)
{
    do {
        if (!mo_field_next(cursor, separator, title))
            return false;
    } while (separator == ' ' && strchr("([", *title->text));
    if (title->length > 1 && title->text[0] == '\'' && title->text[title->length - 1] == '\'')
        *title = (mo_field){title->text + 1, title->length - 2};
    return true;
}

/* Numbers are taken by position, so a header that names the variables must agree. */
static mo_status check_header(const mo_points *points, char *line, mo_error *error)
{
    const char *header =
        without_brackets(without_brackets(line + strspn(line, "# \t"), "[]"), "()");
    const char *cursor = header, *separator = strpbrk(header, ",;|\t");
    separator = separator ? separator : " ";
    mo_field field;
    size_t width = 0, unknown = 0;
    for (size_t j = 0; next_title(&cursor, *separator, &field); j++)
        width = field.length > 0 ? j + 1 : width;
    cursor = width == points->dimension ? header : NULL;
    for (size_t j = 0; next_title(&cursor, *separator, &field); j++) {
        size_t named = variable_named(points, field, j);
        if (named == points->dimension) {
            /* Words between spaces may be prose, and after x0 the titles count from 0. */
            if ((*separator == ' ' && !mo_field_is_name(field, "id")) ||
                mo_field_is_name(field, "x0") || ++unknown > MOST_UNKNOWN_TITLES)
                break;
        } else if (named != j)
            return mo_lines_fail(&points->lines, error,
                                 "'%.*s' heads column %zu, but is variable %zu; put the columns "
                                 "in the problem's order",
                                 mo_field_shown(field), field.text, j + 1, named + 1);
    }
    return MO_OK;
}

mo_status mo_points_next(mo_points *points, double *x, mo_error *error)
{
    mo_lines *lines = &points->lines;
    for (;;) {
        mo_status status = mo_lines_next(lines, error);
        if (status != MO_OK)
            return status;
        if (!lines->text && points->count == 0 && points->title_line)
            return MO_FAIL(error, MO_ERROR_INPUT, "%s, line %zu: expected a point of %zu numbers",
                           lines->name, points->title_line, points->dimension);
        if (!lines->text)
            return MO_OK;
        if (mo_row_is_empty(lines->text)) {
            /* NumPy writes a header as a comment. */
            status = points->count == 0 ? check_header(points, lines->text, error) : MO_OK;
            if (status != MO_OK)
                return status;
            continue;
        }

        char *text = without_brackets(lines->text, "[]");
        reading line = read_best_way(text, x, points->dimension);
        if (points->count == 0 && is_title(line, points->dimension)) {
            if (!points->title_line)
                points->title_line = lines->number;
            status = check_header(points, text, error);
            if (status != MO_OK)
                return status;
            continue;
        }
        if (line.bad.text)
            return mo_lines_fail(lines, error, "expected a finite number, not '%.*s'",
                                 mo_field_shown(line.bad), line.bad.text);
        if (line.fields != points->dimension)
            return mo_lines_fail(lines, error, "%zu number%s, but the problem's dimension is %zu",
                                 line.fields, line.fields == 1 ? "" : "s", points->dimension);
        if (line.has_point && line.has_comma)
            return mo_lines_fail(lines, error,
                                 "has both a decimal point and a decimal comma; use one");
        if (line.doubtful.text)
            return mo_lines_fail(lines, error,
                                 "the comma in '%.*s' may be a decimal mark or may group "
                                 "thousands; use a decimal point and no grouping",
                                 mo_field_shown(line.doubtful), line.doubtful.text);
        points->count++;
        return MO_OK;
    }
}
