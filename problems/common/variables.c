#include "problems/common/variables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "problems/common/formula.h"

enum { LONGEST_NAME = 63 };

size_t name_length(const char *text)
{
    size_t length = 0;
    for (unsigned char c = (unsigned char)*text;; c = (unsigned char)text[++length]) {
        bool letter = (c | 0x20U) - 'a' < 26 || c == '_' || c >= 0x80;
        if (!letter && !(length > 0 && c >= '0' && c <= '9'))
            return length;
    }
}

bool category_at(const char *categories, size_t position, char *label, size_t size)
{
    size_t length = 0;
    const char *category = mo_choice_at(categories, position, &length);
    if (category)
        snprintf(label, size, "%.*s", (int)length, category);
    return category != NULL;
}

static bool is_among_first(const char *categories, size_t count, const char *label)
{
    for (size_t length = 0; count-- > 0; categories += length + 1) {
        length = strcspn(categories, "|");
        if (strncmp(categories, label, length) == 0 && label[length] == '\0')
            return true;
    }
    return false;
}

static int32_t read_categories(const mo_host *host, const char *text, declaration *variable)
{
    size_t count = 0;
    char label[LONGEST_NAME + 2];
    for (; category_at(text, count, label, sizeof label); count++) {
        if (*label == '\0' || strlen(label) > LONGEST_NAME || count == MOST_DECLARATIONS)
            return host->fail(host,
                              "bounds: %s may have up to %d categories, each of 1 to %d bytes",
                              variable->name, MOST_DECLARATIONS, LONGEST_NAME);
        if (is_among_first(text, count, label))
            return host->fail(host, "bounds: %s has the category '%s' twice; keep one",
                              variable->name, label);
    }
    const char *suffix = strrchr(text, ':');
    if (suffix && (mo_names_match(suffix, ":int") || mo_names_match(suffix, ":log")))
        return host->fail(host, "bounds: %s is a list of choices, which takes no %s",
                          variable->name, suffix);
    variable->categories = text;
    variable->upper = (double)(count - 1);
    return 0;
}

static int32_t read_range(const mo_host *host, char *text, declaration *variable)
{
    const char *ends[2];
    ends[0] = strsep(&text, ":");
    ends[1] = strsep(&text, ":");
    if (!ends[1])
        return host->fail(host,
                          "bounds: write %s=LOWER:UPPER, with decimal points, or %s=FIRST|SECOND",
                          variable->name, variable->name);
    char what[LONGEST_NAME + 32];
    snprintf(what, sizeof what, "bounds: an end of %s", variable->name);
    if (formula_constant(host, what, ends[0], &variable->lower) != 0 ||
        formula_constant(host, what, ends[1], &variable->upper) != 0)
        return 1;
    while (text) {
        const char *word = strsep(&text, ":");
        if (!mo_names_match(word, "int") && !mo_names_match(word, "log"))
            return host->fail(host, "bounds: after the ends of %s may come int or log, not '%.40s'",
                              variable->name, word);
        variable->kind |= mo_names_match(word, "int") ? MO_VARIABLE_INTEGER : MO_VARIABLE_LOG;
    }
    return 0;
}

static int32_t read_declaration(const mo_host *host, char *text, declaration *variable)
{
    size_t length = name_length(text);
    char *equals = strchr(text, '=');
    char *rest = text + length;
    *variable = (declaration){.name = text, .count = 1, .indexed = *rest == '['};
    if (length > LONGEST_NAME)
        return host->fail(host, "bounds: a name may have %d bytes, and '%.20s...' has %zu",
                          LONGEST_NAME, text, length);
    if (length == 0 || !equals || (variable->indexed ? equals[-1] != ']' : rest != equals))
        return host->fail(host,
                          "bounds: expected NAME=LOWER:UPPER, not '%.60s'; commas separate "
                          "variables, and numbers take a decimal point",
                          text);
    *rest = '\0';
    if (variable->indexed) {
        double count = 0;
        equals[-1] = '\0';
        if (!mo_number_parse(rest + 1, &count) || count < 1 || count > MOST_VARIABLES ||
            count != floor(count))
            return host->fail(host, "bounds: %s[N] needs a whole N from 1 to %d", text,
                              MOST_VARIABLES);
        variable->count = (size_t)count;
    }
    if (strcmp(text, "pi") == 0)
        return host->fail(host, "bounds: pi is a constant; choose another name");
    return strchr(equals + 1, '|') ? read_categories(host, equals + 1, variable)
                                   : read_range(host, equals + 1, variable);
}

static int32_t fill_shape(const mo_host *host, const variables *found, mo_shape *shape)
{
    size_t dimension = shape->dimension;
    double *bounds = host->allocate(host, 2 * dimension, sizeof *bounds);
    uint32_t *kinds = host->allocate(host, dimension, sizeof *kinds);
    const char **texts = (const char **)host->allocate(host, 2 * dimension, sizeof *texts);
    char(*names)[LONGEST_NAME + 25] = host->allocate(host, dimension, sizeof *names);
    if (!bounds || !kinds || !texts || !names)
        return 1;
    for (const declaration *v = found->declared; v < found->declared + found->count; v++)
        for (size_t j = v->first; j < v->first + v->count; j++) {
            snprintf(names[j], sizeof *names, "%s[%zu]", v->name, j - v->first + 1);
            texts[j] = v->indexed ? names[j] : v->name;
            texts[dimension + j] = v->categories;
            bounds[j] = v->lower;
            bounds[dimension + j] = v->upper;
            kinds[j] = v->kind;
        }
    shape->lower = bounds;
    shape->upper = bounds + dimension;
    shape->kinds = kinds;
    shape->names = texts;
    shape->categories = texts + dimension;
    return 0;
}

/* Blanks go, except between two words or digits, where they are part of a category or a mistake. */
static void copy_without_padding(char *to, const char *from)
{
    const char *blanks = " \t\r\n";
    const char *marks = ",=:|[]";
    for (const char *start = to; *from; from++) {
        const char *next = from + strspn(from, blanks);
        if (next == from)
            *to++ = *from;
        else if (to > start && !strchr(marks, to[-1]) && !strchr(marks, *next))
            *to++ = ' ';
        from = next == from ? from : next - 1;
    }
}

int32_t variables_read(const mo_host *host, const char *text, variables *found, mo_shape *shape)
{
    char *rest = host->allocate(host, strlen(text) + 1, 1);
    *found = (variables){host->allocate(host, MOST_DECLARATIONS, sizeof(declaration)), 0};
    if (!rest || !found->declared)
        return 1;
    copy_without_padding(rest, text);
    shape->dimension = 0;
    do {
        declaration *variable = &found->declared[found->count];
        if (found->count == MOST_DECLARATIONS)
            return host->fail(host, "bounds: there may be %d names; use one such as v[N]",
                              MOST_DECLARATIONS);
        if (read_declaration(host, strsep(&rest, ","), variable) != 0)
            return 1;
        for (size_t k = 0; k < found->count; k++)
            if (strcmp(found->declared[k].name, variable->name) == 0)
                return host->fail(host, "bounds: %s is declared twice", variable->name);
        found->count++;
        variable->first = shape->dimension;
        shape->dimension += variable->count;
        if (shape->dimension > MOST_VARIABLES)
            return host->fail(host, "bounds: there may be %d variables in all", MOST_VARIABLES);
    } while (rest && *rest);
    return fill_shape(host, found, shape);
}

void variables_report(const mo_shape *shape, const double *x, const mo_report *report)
{
    report->begin(report, "variables");
    for (size_t j = 0; j < shape->dimension; j++) {
        char label[LONGEST_NAME + 1];
        if (shape->categories[j] &&
            category_at(shape->categories[j], (size_t)x[j], label, sizeof label))
            report->text(report, shape->names[j], label);
        else
            report->number(report, shape->names[j], x[j]);
    }
    report->end(report);
}
