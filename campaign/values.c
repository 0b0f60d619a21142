#include "campaign/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/json.h"
#include "core/base/scroll.h"
#include "core/base/text.h"

json_t *value_of_number(double number)
{
    bool is_whole = number == floor(number) && fabs(number) <= MO_INTEGER_MOST;
    return is_whole ? json_integer((json_int_t)number) : mo_json_number(number);
}

json_t *value_of_setting(const mo_parameter *parameter, const char *text)
{
    double number = 0;
    bool is_numeric = parameter->type == MO_TYPE_INTEGER || parameter->type == MO_TYPE_REAL;
    return is_numeric && mo_number_parse(text, &number) ? value_of_number(number)
                                                        : mo_json_text(text);
}

const char *value_text(const json_t *value, mo_number_text *room)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_integer(value))
        snprintf(room->text, sizeof room->text, "%lld", (long long)json_integer_value(value));
    else
        *room = mo_number_exact(json_number_value(value));
    return room->text;
}

/* The first key after `last`, or the first of all after NULL. */
static const char *next_key(const json_t *values, const char *last, const char *least)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)values, key, value)
        if ((!last || strcmp(key, last) > 0) && (!least || strcmp(key, least) < 0))
            least = key;
    return least;
}

json_t *values_merge(const json_t *under, const json_t *over)
{
    json_t *merged = json_object();
    const char *key = NULL;
    while (merged && (key = next_key(over, key, next_key(under, key, NULL)))) {
        json_t *value = json_object_get(over, key);
        if (json_object_set(merged, key, value ? value : json_object_get(under, key)) != 0) {
            json_decref(merged);
            return NULL;
        }
    }
    return merged;
}

json_t *values_in_force(const mo_settings *settings)
{
    json_t *values = json_object();
    for (size_t i = 0; i < mo_settings_count(settings); i++) {
        const mo_parameter *parameter = mo_settings_parameter(settings, i);
        const char *text = mo_settings_text(settings, parameter->name);
        if (text)
            json_object_set_new(values, parameter->name, value_of_setting(parameter, text));
    }
    json_t *ordered = values ? values_merge(values, NULL) : NULL;
    json_decref(values);
    return ordered;
}

static int compare_value(const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return (json_number_value(a) > json_number_value(b)) -
               (json_number_value(a) < json_number_value(b));
    if (json_is_string(a) && json_is_string(b))
        return strverscmp(json_string_value(a), json_string_value(b));
    return json_is_string(a) - json_is_string(b);
}

int values_compare(const json_t *a, const json_t *b)
{
    void *first = json_object_iter((json_t *)a), *second = json_object_iter((json_t *)b);
    while (first && second) {
        int order = strcmp(json_object_iter_key(first), json_object_iter_key(second));
        if (order == 0)
            order = compare_value(json_object_iter_value(first), json_object_iter_value(second));
        if (order != 0)
            return order;
        first = json_object_iter_next((json_t *)a, first);
        second = json_object_iter_next((json_t *)b, second);
    }
    return (first != NULL) - (second != NULL);
}

json_t *member_or(json_t *object, const char *key, json_t *fresh)
{
    if (key && !json_object_get(object, key))
        json_object_set(object, key, fresh);
    json_decref(fresh);
    return key ? json_object_get(object, key) : NULL;
}

char *values_text(const json_t *values)
{
    char *text = NULL;
    size_t length = 0;
    FILE *file = mo_scroll_open(&text, &length);
    if (!file)
        return NULL;
    const char *key = NULL, *separator = "";
    json_t *value = NULL;
    json_object_foreach ((json_t *)values, key, value) {
        mo_number_text room;
        fprintf(file, "%s%s=", separator, key);
        mo_text_write_shell(file, value_text(value, &room));
        separator = " ";
    }
    return fclose(file) == 0 ? text : NULL;
}

/* Its length in bytes, or 0. Text from a spreadsheet or a page may have no-break spaces. */
static size_t space_at(const char *text)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : *text == ' ' || *text == '\t';
}

/* Takes a word off the text, in place, without the quotes of a shell. NULL if one never closes. */
static char *next_word(char **cursor)
{
    char *word = *cursor, *kept = word, *c = word, quote = '\0';
    for (; *c && (quote || !space_at(c)); c++) {
        if (quote ? *c == quote : *c == '\'' || *c == '"') {
            quote = (char)(quote ? '\0' : *c);
            continue;
        }
        c += !quote && *c == '\\' && c[1];
        *kept++ = *c;
    }
    while (space_at(c))
        c += space_at(c);
    *cursor = c;
    *kept = '\0';
    return quote ? NULL : word;
}

/* Digits that no integer is written as, such as 007, stay a text. */
static json_t *value_of_word(const char *word)
{
    double number = NAN;
    mo_number_text room;
    json_t *value = mo_number_parse(word, &number) ? value_of_number(number) : NULL;
    if (value && (strpbrk(word, ".eE") || strcmp(value_text(value, &room), word) == 0))
        return value;
    json_decref(value);
    return mo_json_text(word);
}

bool values_read(char *text, json_t *values)
{
    for (char *cursor = text; *cursor;) {
        char *key = next_word(&cursor), *equals = key ? strchr(key, '=') : NULL;
        if (!equals || equals == key)
            return false;
        *equals = '\0';
        if (json_object_get(values, key) ||
            json_object_set_new(values, key, value_of_word(equals + 1)) != 0)
            return false;
    }
    return true;
}
