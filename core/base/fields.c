#include "core/base/fields.h"

#include <string.h>

#include "core/base/names.h"
#include "core/base/number.h"

enum { LONGEST_NUMBER = 400, LONGEST_NAME = 256, LONGEST_SHOWN = 40 };

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"
#define MINUS_SIGN "\xe2\x88\x92"

static bool starts_with(mo_field field, const char *bytes)
{
    return field.length >= strlen(bytes) && memcmp(field.text, bytes, strlen(bytes)) == 0;
}

static mo_field after(mo_field field, size_t bytes)
{
    return (mo_field){field.text + bytes, field.length - bytes};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static mo_field trimmed(mo_field field)
{
    while (field.length > 0 && (is_blank(*field.text) || starts_with(field, NO_BREAK_SPACE)))
        field = after(field, is_blank(*field.text) ? 1 : 2);
    for (;;) {
        if (field.length > 0 && is_blank(field.text[field.length - 1]))
            field.length--;
        else if (field.length > 1 && starts_with(after(field, field.length - 2), NO_BREAK_SPACE))
            field.length -= 2;
        else
            return field;
    }
}

/* Where the quoted text that opens at `quote` ends; just past it if it never closes. */
static const char *past_quotes(const char *quote)
{
    const char *close = strchr(quote + 1, '"');
    while (close && close[1] == '"')
        close = strchr(close + 2, '"');
    return close ? close + 1 : quote + 1;
}

bool mo_field_next(const char **cursor, char separator, mo_field *field)
{
    if (!*cursor)
        return false;
    const char *start = *cursor + strspn(*cursor, separator == '\t' ? " " : " \t");
    if (separator == ' ' && *start == '\0')
        return false;
    const char separators[] = {separator, separator == ' ' ? '\t' : '\0', '\0'};
    const char *end = *start == '"' ? past_quotes(start) : start;
    end += strcspn(end, separators);
    *cursor = *end ? end + 1 : NULL;

    *field = trimmed((mo_field){start, (size_t)(end - start)});
    if (field->length >= 2 && field->text[0] == '"' && field->text[field->length - 1] == '"')
        *field = trimmed((mo_field){field->text + 1, field->length - 2});
    return true;
}

bool mo_row_is_empty(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return line[strspn(line, " \t,;|\"")] == '\0';
    /* A spreadsheet's #N/A, #NAME? or #DIV/0! is a bad number, not a comment. */
    size_t word = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool error_value = word >= 2 && (line[word + 1] == '!' || line[word + 1] == '?');
    return !error_value && strncmp(line, "#N/A", 4) != 0;
}

bool mo_field_is_name(mo_field field, const char *name)
{
    char text[LONGEST_NAME] = "";
    if (field.length >= sizeof text)
        return false;
    memcpy(text, field.text, field.length);
    return mo_names_match(text, name);
}

int mo_field_shown(mo_field field)
{
    return field.length < LONGEST_SHOWN ? (int)field.length : LONGEST_SHOWN;
}

/* Copies the field with a plain minus, and with ' ' for each other mark that can only group. */
static bool copy_as_ascii(mo_field field, char *text, size_t size)
{
    if (field.length >= size)
        return false;
    while (field.length > 0) {
        size_t bytes = 1;
        if (starts_with(field, MINUS_SIGN) || starts_with(field, NARROW_SPACE))
            bytes = 3;
        else if (starts_with(field, NO_BREAK_SPACE))
            bytes = 2;
        if (starts_with(field, MINUS_SIGN))
            *text++ = '-';
        else if (bytes > 1 || *field.text == '\'')
            *text++ = ' ';
        else
            *text++ = *field.text;
        field = after(field, bytes);
    }
    *text = '\0';
    return true;
}

/* The number of groups of three digits after the first in, say, 1,234,567; and where they end. */
static size_t thousands_groups(const char *digits, const char **end)
{
    size_t leading = strspn(digits, "0123456789");
    size_t groups = 0;
    *end = digits + leading;
    char mark = **end;
    if (leading == 0 || leading > 3 || *digits == '0' || mark == '\0' || !strchr("., ", mark))
        return 0;
    for (; **end == mark && strspn(*end + 1, "0123456789") == 3; *end += 4)
        groups++;
    return groups;
}

bool mo_field_number(mo_field field, mo_spelt_number *number)
{
    char text[LONGEST_NUMBER] = "";
    if (!copy_as_ascii(field, text, sizeof text))
        return false;
    char *digits = text + (*text == '-' || *text == '+');
    const char *rest = NULL;
    size_t groups = thousands_groups(digits, &rest);
    int grouping = groups ? (unsigned char)rest[-4] : 0;
    bool alone = groups == 1 && grouping != ' ' && *rest != '.' && *rest != ',';

    *number = (mo_spelt_number){.ambiguous = alone && *rest == '\0'};
    if (groups > 0 && !alone) {
        if (*rest == grouping)
            return false;
        if (grouping != ' ')
            number->decimal_mark = grouping == '.' ? ',' : '.';
        char *kept = digits;
        for (const char *c = digits; *c; c++)
            if (c >= rest || *c != grouping)
                *kept++ = *c;
        *kept = '\0';
    }
    char *mark = strpbrk(digits, ".,");
    if (mark) {
        number->decimal_mark = *mark;
        *mark = '.';
    }
    return mo_number_parse(text, &number->value);
}
