#include "problems/dag/read/csv-header.h"

#include <string.h>

#include "core/base/names.h"
#include "problems/dag/read/formats.h"

enum { LONGEST_TITLE = 64, MOST_WORDS = 4 };

typedef struct unit {
    const char *names;
    double size;
} unit;

static const unit time_units[] = {{"s|sec|secs|seconds", 1}, {"ms|milliseconds", 1e-3},
                                  {"min|mins|minutes", 60},  {"h|hr|hrs|hours", 3600},
                                  {"d|days", 86400},         {0}};
static const unit byte_units[] = {
    {"b|bytes", 1},  {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12},
    {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}, {0}};

/* A title is one of `titles` with an optional unit, or else one of `bare`, which are units. */
static const struct role {
    const char *titles, *bare;
    const unit *units;
    const char *what;
    const char *signs; /* words which suggest that another title means this role */
} roles[CSV_ROLES] = {
    [CSV_NAME] = {.titles = "task|taskid|id|taskname|name|job|jobid|jobname|activity|step"},
    [CSV_PARENTS] = {"parents|parent|parentids|depends|dependson|dependencies|deps|predecessors|"
                     "after|needs|requires",
                     .what = "parents"},
    [CSV_WORK] = {"work|runtime|duration|time|executiontime", "seconds|secs|minutes|hours|days",
                  time_units, "work", NULL},
    [CSV_MEMORY] = {"memory|mem|ram", .units = byte_units, .what = "memory",
                    .signs = "memory|mem|ram|rss"},
    [CSV_OUTPUT] = {"output|outputsize|datasize|data", "bytes", byte_units, "output", "output"},
};

/* In small letters, without spaces or punctuation: "Run time (s)" is "runtimes". */
typedef struct title {
    char text[LONGEST_TITLE];
} title;

static title title_of(mo_field field)
{
    title folded = {""};
    for (size_t i = 0, length = 0; i < field.length && length + 1 < LONGEST_TITLE; i++) {
        char c = field.text[i];
        if (!strchr(" _-.()[]/#", c))
            folded.text[length++] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    return folded;
}

static bool is_among(const char *choices, const char *text)
{
    const char *choice = NULL;
    for (size_t i = 0, length = 0; choices && (choice = mo_choice_at(choices, i, &length)); i++)
        if (strlen(text) == length && strncmp(text, choice, length) == 0)
            return true;
    return false;
}

/* 0 if the text is no unit. */
static double size_of(const unit *units, const char *text)
{
    if (*text == '\0')
        return 1;
    text += strncmp(text, "in", 2) == 0 ? 2 : 0;
    while (units && units->names && !is_among(units->names, text))
        units++;
    return units ? units->size : 0;
}

/* The title's unit, or 0 if it does not have this role. Of two names, the lower rank leads. */
static double match_role(const struct role *role, const char *text, size_t *rank)
{
    if (is_among(role->bare, text))
        return size_of(role->units, text);
    *rank = 0;
    for (const char *stem = role->titles; stem && *stem; ++*rank) {
        size_t length = strcspn(stem, "|");
        if (strncmp(text, stem, length) == 0 && size_of(role->units, text + length) > 0)
            return size_of(role->units, text + length);
        stem += length + (stem[length] == '|');
    }
    return 0;
}

static const char *titles_of(const dag_rows *rows, size_t row)
{
    return rows->items[row].text + strspn(rows->items[row].text, "#");
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (mo_field word; mo_field_next(&text, ' ', &word);)
        count++;
    return count;
}

/* Not if each word has a cell under it, as "duration min max" may. */
static bool may_split_titles(const dag_rows *rows, size_t row)
{
    size_t next = dag_rows_next(rows, row + 1);
    const char *titles = titles_of(rows, row);
    return rows->separator == ' ' && (next >= rows->count || strpbrk(titles, "([") ||
                                      count_words(titles) != count_words(rows->items[next].text));
}

/* Where spaces separate, words that make one known title, as "duration (min)" does, are joined.
 * Those of a name are not: "task id" may be two columns. */
static bool next_title(const char **cursor, char separator, bool joins, mo_field *field)
{
    if (!mo_field_next(cursor, separator, field))
        return false;
    const char *ahead = joins && *title_of(*field).text ? *cursor : NULL;
    mo_field word;
    for (size_t words = 1; words < MOST_WORDS && mo_field_next(&ahead, ' ', &word); words++) {
        mo_field joined = {field->text, (size_t)(word.text + word.length - field->text)};
        for (size_t role = CSV_PARENTS, rank = 0; *title_of(word).text && role < CSV_ROLES; role++)
            if (match_role(&roles[role], title_of(joined).text, &rank) > 0) {
                *field = joined;
                *cursor = ahead;
            }
    }
    return true;
}

static void offer_name(csv_header *header, size_t *ranks, size_t position, size_t rank)
{
    if (rank < ranks[CSV_NAME]) {
        ranks[CSV_OTHER_NAME] = ranks[CSV_NAME];
        header->columns[CSV_OTHER_NAME] = header->columns[CSV_NAME];
    }
    size_t role = rank < ranks[CSV_NAME] ? CSV_NAME : CSV_OTHER_NAME;
    if (rank < ranks[role]) {
        ranks[role] = rank;
        header->columns[role] = position;
    }
}

/* Returns a role that two columns have, or CSV_ROLES. */
static size_t match_header(const dag_rows *rows, size_t row, csv_header *header)
{
    size_t repeated = CSV_ROLES, ranks[] = {SIZE_MAX, SIZE_MAX};
    *header = (csv_header){.joins_words = may_split_titles(rows, row)};
    for (size_t role = 0; role < CSV_ROLES; role++)
        header->columns[role] = DAG_NO_COLUMN;
    const char *cursor = titles_of(rows, row);
    mo_field field;
    for (size_t position = 0; position < DAG_MOST_COLUMNS &&
                              next_title(&cursor, rows->separator, header->joins_words, &field);
         position++) {
        header->width = field.length ? position + 1 : header->width;
        title own = title_of(field);
        size_t rank = 0;
        if (match_role(&roles[CSV_NAME], own.text, &rank) > 0)
            offer_name(header, ranks, position, rank);
        for (size_t role = CSV_PARENTS; role < CSV_ROLES; role++) {
            double size = match_role(&roles[role], own.text, &rank);
            if (size == 0)
                continue;
            repeated = header->columns[role] == DAG_NO_COLUMN ? repeated : role;
            header->columns[role] = position;
            header->units[role] = size;
        }
    }
    return repeated;
}

static bool has(const csv_header *header, size_t role)
{
    return header->columns[role] != DAG_NO_COLUMN;
}

size_t csv_role_at(const csv_header *header, size_t position)
{
    size_t role = 0;
    while (role < CSV_ROLES && header->columns[role] != position)
        role++;
    return role;
}

/* The one under which the row names the required columns, or 0. */
static char header_separator(dag_rows rows, size_t row, csv_header *header)
{
    for (const char *separator = ",;\t| "; row < rows.count && *separator; separator++) {
        rows.separator = *separator;
        match_header(&rows, row, header);
        if (has(header, CSV_NAME) && has(header, CSV_WORK))
            return *separator;
    }
    return '\0';
}

bool dag_starts_csv(dag_rows *rows, size_t row)
{
    csv_header header;
    rows->separator = header_separator(*rows, row, &header);
    if (!rows->separator)
        return false;
    size_t next = dag_rows_next(rows, row + 1);
    mo_field work = {"", 0};
    if (next < rows->count)
        dag_rows_cells(rows, next, &header.columns[CSV_WORK], 1, &work);
    if (mo_field_number(work, &(mo_spelt_number){0}))
        return true;
    /* Titles such as "Time of each task" and "Task, duration" name the columns too. */
    return rows->separator != ' ' && !rows->items[row].is_comment &&
           !header_separator(*rows, next, &header);
}

void dag_refuse_half_header(dag_rows *rows, size_t row)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        csv_header header;
        rows->separator = *separator;
        match_header(rows, row, &header);
        if (header.width <= 1 || has(&header, CSV_NAME) == has(&header, CSV_WORK))
            continue;
        mo_error where = {""};
        if (header.width == DAG_MOST_COLUMNS)
            mo_error_format(&where, ", among its first %d", DAG_MOST_COLUMNS);
        dag_source_refuse(rows->source, rows->items[row].line,
                          "the header needs a column for each task's %s%s",
                          has(&header, CSV_NAME) ? "time: seconds, work, runtime or duration"
                                                 : "name: task, name or id",
                          where.message);
    }
}

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* By whole words, as in "peak_mem" and "MaxRSS", since "member" and "program" are no memory. */
static bool has_word(mo_field field, const char *words)
{
    for (size_t start = 0, end = 0; start < field.length; start = end) {
        while (end < field.length && is_capital(field.text[end]))
            end++;
        while (end < field.length && is_small(field.text[end]))
            end++;
        if (is_among(words, title_of((mo_field){field.text + start, end - start}).text))
            return true;
        if (end == start) /* no letter */
            end++;
    }
    return false;
}

static bool resembles(const struct role *role, mo_field field)
{
    title own = title_of(field);
    mo_hint hint = {.unknown = own.text};
    mo_hint_offer(&hint, role->what);
    return has_word(field, role->signs) ||
           (strlen(own.text) > 4 && hint.distance <= 3); /* one slip, or a word added */
}

/* Whether it is ignored, and would matter as a part of the title before: as a unit, or by moving a
 * column that is read. */
static bool is_loose(const csv_header *header, size_t position)
{
    bool matters = false;
    for (size_t role = 0; role < CSV_ROLES; role++)
        matters |=
            has(header, role) && position < header->columns[role] + (roles[role].units ? 2 : 0);
    return matters && csv_role_at(header, position) == CSV_ROLES;
}

static void warn_of_split_title(const dag_rows *rows, size_t row, const csv_header *header)
{
    size_t position = 0;
    while (position < header->width && !is_loose(header, position))
        position++;
    if (position == header->width)
        return;
    for (size_t below = row + 1; (below = dag_rows_next(rows, below)) < rows->count; below++)
        if (dag_rows_cells(rows, below, NULL, 0, NULL) >= header->width)
            return;
    dag_source_warn(
        rows->source, rows->items[row].line,
        "every row has fewer fields than the header's %zu; quote each title that holds a space",
        header->width);
}

bool csv_header_read(const dag_rows *rows, size_t row, csv_header *header)
{
    size_t line = rows->items[row].line;
    size_t repeated = match_header(rows, row, header);
    if (repeated != CSV_ROLES)
        return DAG_FAIL(rows->source, line, "two columns give the %s; rename one",
                        roles[repeated].what);
    if (!has(header, CSV_PARENTS))
        dag_source_warn(rows->source, line,
                        "no column is named 'parents', so no task waits for another");
    const char *cursor = titles_of(rows, row);
    mo_field field;
    for (size_t position = 0; position < header->width &&
                              next_title(&cursor, rows->separator, header->joins_words, &field);
         position++) {
        if (rows->separator == ' ' && strchr("([", *field.text) && is_loose(header, position))
            return DAG_FAIL(
                rows->source, line,
                "'%.*s' would be a column of its own; quote each title that holds a space",
                mo_field_shown(field), field.text);
        for (size_t role = CSV_MEMORY; role < CSV_ROLES; role++)
            if (!has(header, role) && resembles(&roles[role], field))
                dag_source_warn(rows->source, line,
                                "the column '%.*s' is ignored; to use it, give it a title such as "
                                "'%s_gb' or '%s_bytes'",
                                mo_field_shown(field), field.text, roles[role].what,
                                roles[role].what);
    }
    if (rows->separator == ' ')
        warn_of_split_title(rows, row, header);
    return true;
}
