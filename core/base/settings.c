#include "core/base/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/number.h"

typedef struct setting {
    double number;
    char *text; /* NULL without a value */
    bool given;
} setting;

struct mo_settings {
    const char *owner;
    const mo_parameter *table;
    const mo_implied_default *implied;
    size_t count;
    setting values[];
};

/* The position of `name`, or the count if it has none. */
static size_t position_of(const mo_settings *settings, const char *name)
{
    size_t i = 0;
    while (i < settings->count && !mo_names_match(settings->table[i].name, name))
        i++;
    return i;
}

static bool is_unbounded(const mo_parameter *parameter)
{
    return parameter->least == 0 && parameter->most == 0;
}

void mo_parameter_domain(const mo_parameter *parameter, char *text, size_t size)
{
    const char *kind = parameter->type == MO_TYPE_INTEGER ? "a whole number" : "a number";
    mo_number_text least = mo_number_exact(parameter->least);
    if (parameter->type == MO_TYPE_CHOICE)
        snprintf(text, size, "one of %s", parameter->choices);
    else if (parameter->type == MO_TYPE_TEXT)
        snprintf(text, size, "text");
    else if (parameter->type == MO_TYPE_FILE)
        snprintf(text, size, "the path of a file");
    else if (is_unbounded(parameter))
        snprintf(text, size, "%s", kind);
    else if (isinf(parameter->most))
        snprintf(text, size, "%s of at least %s", kind, least.text);
    else
        snprintf(text, size, "%s from %s to %s", kind, least.text,
                 mo_number_exact(parameter->most).text);
}

mo_status mo_count_check_spelling(const char *name, const char *text, size_t length,
                                  mo_error *error)
{
    for (const char *point = text; (point = strstr(point, ".000")) && point < text + length;
         point++)
        if (point > text && isdigit((unsigned char)point[-1]) &&
            strspn(point + 4, "0123456789eE") == 0)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s: the point in '%.*s' may be a decimal mark or may group thousands; "
                           "write the whole number without it, as in 10 or 10000",
                           name, length < 100 ? (int)length : 100, text);
    return MO_OK;
}

static bool read_number(const mo_parameter *parameter, const char *text, double *number)
{
    if (!mo_number_parse(text, number))
        return false;
    if (parameter->type == MO_TYPE_INTEGER &&
        (*number != floor(*number) || fabs(*number) > MO_INTEGER_MOST))
        return false;
    return is_unbounded(parameter) || (*number >= parameter->least && *number <= parameter->most);
}

/* Leaves the table's own spelling of the choice in `spelling`. */
static bool read_choice(const mo_parameter *parameter, const char *text, double *number,
                        char *spelling, size_t size)
{
    const char *choice = parameter->choices;
    for (*number = 0;; *number += 1) {
        size_t length = strcspn(choice, "|");
        snprintf(spelling, size, "%.*s", (int)length, choice);
        if (mo_names_match(spelling, text))
            return true;
        if (choice[length] == '\0')
            return false;
        choice += length + 1;
    }
}

static mo_status assign(mo_settings *settings, size_t i, const char *text, mo_error *error)
{
    const mo_parameter *parameter = &settings->table[i];
    if (parameter->type == MO_TYPE_INTEGER &&
        mo_count_check_spelling(parameter->name, text, strlen(text), error) != MO_OK)
        return MO_ERROR_INPUT;
    double number = NAN;
    char spelling[128] = "";
    bool valid = parameter->type == MO_TYPE_TEXT || *text != '\0';
    if (parameter->type == MO_TYPE_CHOICE)
        valid = read_choice(parameter, text, &number, spelling, sizeof spelling);
    else if (parameter->type == MO_TYPE_INTEGER || parameter->type == MO_TYPE_REAL)
        valid = read_number(parameter, text, &number);
    if (!valid) {
        char domain[256];
        mo_parameter_domain(parameter, domain, sizeof domain);
        bool has_comma = parameter->type != MO_TYPE_CHOICE && strchr(text, ',');
        return MO_FAIL(error, MO_ERROR_INPUT, "%s must be %s, not '%.100s'%s", parameter->name,
                       domain, text, has_comma ? "; use a decimal point, and no commas" : "");
    }
    char *copy = strdup(parameter->type == MO_TYPE_CHOICE ? spelling : text);
    if (!copy)
        return MO_OUT_OF_MEMORY(error);
    free(settings->values[i].text);
    settings->values[i].text = copy;
    settings->values[i].number = number;
    return MO_OK;
}

/* Rules apply in their order, so a preset can imply a choice that implies further values. */
static mo_status apply_defaults(mo_settings *settings, mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t i = 0; i < settings->count && status == MO_OK; i++)
        if (!settings->values[i].given && settings->table[i].default_value)
            status = assign(settings, i, settings->table[i].default_value, error);
    for (const mo_implied_default *rule = settings->implied; rule && rule->when && status == MO_OK;
         rule++)
        if (mo_settings_is(settings, rule->when, rule->is) &&
            !mo_settings_given(settings, rule->name))
            status = assign(settings, position_of(settings, rule->name), rule->value, error);
    return status;
}

mo_status mo_settings_create(const char *owner, const mo_parameter *table,
                             const mo_implied_default *implied, mo_settings **settings,
                             mo_error *error)
{
    size_t count = 0;
    while (table[count].name)
        count++;
    mo_settings *made = calloc(1, sizeof *made + count * sizeof made->values[0]);
    *settings = NULL;
    if (!made)
        return MO_OUT_OF_MEMORY(error);
    made->owner = owner;
    made->table = table;
    made->implied = implied;
    made->count = count;

    mo_status status = apply_defaults(made, error);
    if (status != MO_OK) {
        if (status != MO_ERROR_MEMORY)
            mo_error_prepend(error, "%s has a bad default: ", owner);
        mo_settings_destroy(made);
        return status;
    }
    *settings = made;
    return MO_OK;
}

void mo_settings_destroy(mo_settings *settings)
{
    for (size_t i = 0; settings && i < settings->count; i++)
        free(settings->values[i].text);
    free(settings);
}

mo_status mo_settings_set(mo_settings *settings, const char *name, const char *text,
                          mo_error *error)
{
    size_t position = position_of(settings, name);
    if (position == settings->count) {
        mo_hint hint = {.unknown = name};
        for (size_t i = 0; i < settings->count; i++)
            mo_hint_offer(&hint, settings->table[i].name);
        mo_error_format(error, "%s has no parameter '%.100s'", settings->owner, name);
        mo_hint_append(&hint, error);
        return MO_ERROR_INPUT;
    }
    if (!text)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s: give a value, not NULL", name);
    mo_status status = assign(settings, position, text, error);
    if (status != MO_OK)
        return status;
    settings->values[position].given = true;
    return settings->implied ? apply_defaults(settings, error) : MO_OK;
}

mo_status mo_settings_require(const mo_settings *settings, mo_error *error)
{
    for (size_t i = 0; i < settings->count; i++) {
        const mo_parameter *parameter = &settings->table[i];
        if (!settings->values[i].text && !(parameter->flags & MO_PARAMETER_OPTIONAL))
            return MO_FAIL(error, MO_ERROR_INPUT, "%s needs the parameter %s (-p %s=...): %s",
                           settings->owner, parameter->name, parameter->name, parameter->help);
    }
    return MO_OK;
}

size_t mo_settings_count(const mo_settings *settings)
{
    return settings->count;
}

const mo_parameter *mo_settings_parameter(const mo_settings *settings, size_t index)
{
    return index < settings->count ? &settings->table[index] : NULL;
}

double mo_settings_number(const mo_settings *settings, const char *name)
{
    size_t i = position_of(settings, name);
    return i < settings->count && settings->values[i].text ? settings->values[i].number : NAN;
}

const char *mo_settings_text(const mo_settings *settings, const char *name)
{
    size_t i = position_of(settings, name);
    return i < settings->count ? settings->values[i].text : NULL;
}

bool mo_settings_given(const mo_settings *settings, const char *name)
{
    size_t i = position_of(settings, name);
    return i < settings->count && settings->values[i].given;
}

bool mo_settings_changed(const mo_settings *settings, const char *name)
{
    size_t i = position_of(settings, name);
    double usual = NAN;
    if (i < settings->count && settings->table[i].default_value)
        mo_number_parse(settings->table[i].default_value, &usual);
    return mo_settings_given(settings, name) && settings->values[i].number != usual;
}

bool mo_settings_is(const mo_settings *settings, const char *name, const char *text)
{
    const char *value = mo_settings_text(settings, name);
    return value && strcmp(value, text) == 0;
}
