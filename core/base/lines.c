#include "core/base/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"

enum { LONGEST_CHARACTER = 4, END_OF_FILE_MARK = 0x1a };

mo_status mo_lines_fail(const mo_lines *lines, mo_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(error, format, arguments);
    va_end(arguments);
    mo_error_prepend(error, "%s, line %zu: ", lines->name, lines->number);
    return MO_ERROR_INPUT;
}

static int next_unit(mo_lines *lines)
{
    int first = getc_unlocked(lines->file);
    if (lines->encoding == MO_BYTES || first == EOF)
        return first;
    int second = getc_unlocked(lines->file);
    if (second == EOF)
        return EOF;
    return lines->encoding == MO_UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

static void append_as_utf8(mo_lines *lines, int unit)
{
    unsigned code = (unsigned)unit;
    if (code >= 0xd800 && code < 0xdc00)
        code = 0x10000 + ((code & 0x3ff) << 10 | ((unsigned)next_unit(lines) & 0x3ff));
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    lines->buffer[lines->length++] = (char)(lead[following] | code >> 6 * following);
    while (following-- > 0)
        lines->buffer[lines->length++] = (char)(0x80 | (code >> 6 * following & 0x3f));
}

static bool holds_only(const mo_lines *lines, const char *bytes)
{
    return lines->length == strlen(bytes) && memcmp(lines->buffer, bytes, lines->length) == 0;
}

static void drop_byte_order_mark(mo_lines *lines)
{
    if (lines->number == 1 && holds_only(lines, "\xff\xfe"))
        lines->encoding = MO_UTF16_LITTLE;
    else if (lines->number == 1 && holds_only(lines, "\xfe\xff"))
        lines->encoding = MO_UTF16_BIG;
    else if (!holds_only(lines, "\xef\xbb\xbf"))
        return;
    lines->length = 0;
}

static mo_status make_room(mo_lines *lines, mo_error *error)
{
    if (lines->length > MO_LINE_MOST)
        return mo_lines_fail(lines, error, "longer than the limit of %zu MiB", MO_LINE_MOST >> 20);
    if (lines->length + LONGEST_CHARACTER < lines->capacity)
        return MO_OK;
    size_t capacity = lines->capacity ? 2 * lines->capacity : 256;
    char *buffer = realloc(lines->buffer, capacity);
    if (!buffer)
        return MO_OUT_OF_MEMORY(error);
    lines->buffer = buffer;
    lines->capacity = capacity;
    return MO_OK;
}

/* The state after a quotation mark. One opens only where a field starts, so 5" is just text, or
 * straight after one that closed, which it doubles. */
static bool is_in_quotes(const mo_lines *lines, bool was_in_quotes, bool has_just_closed)
{
    if (was_in_quotes)
        return false;
    return has_just_closed || lines->length == 0 ||
           strchr(",;|\t", lines->buffer[lines->length - 1]);
}

static void append(mo_lines *lines, int unit)
{
    if (lines->encoding == MO_BYTES)
        lines->buffer[lines->length++] = (char)unit;
    else
        append_as_utf8(lines, unit);
    if (lines->length <= 3)
        drop_byte_order_mark(lines);
}

/* Any line ending comes as one '\n'. */
static int next_character(mo_lines *lines)
{
    int unit = next_unit(lines);
    if (unit == '\n' && lines->after_return)
        unit = next_unit(lines);
    lines->after_return = unit == '\r';
    return lines->after_return ? '\n' : unit;
}

mo_status mo_lines_next(mo_lines *lines, mo_error *error)
{
    lines->text = NULL;
    lines->length = 0;
    lines->number += 1 + lines->lines_joined;
    lines->lines_joined = 0;
    bool in_quotes = false, has_just_closed = false;
    int unit = EOF;
    for (;;) {
        mo_status status = make_room(lines, error);
        if (status != MO_OK)
            return status;
        unit = next_character(lines);
        if (unit == EOF || (unit == '\n' && !in_quotes))
            break;
        if (unit == '\0')
            return mo_lines_fail(lines, error, "this is not text; save the file as CSV in UTF-8");
        bool was_in_quotes = in_quotes;
        if (unit == '"' && lines->quoted_breaks)
            in_quotes = is_in_quotes(lines, in_quotes, has_just_closed);
        has_just_closed = was_in_quotes && !in_quotes;
        lines->lines_joined += unit == '\n';
        if (unit != END_OF_FILE_MARK)
            append(lines, unit == '\n' ? ' ' : unit);
    }
    if (ferror(lines->file))
        return MO_FAIL(error, MO_ERROR_INPUT, "cannot read %s: %s", lines->name, strerror(errno));
    if (in_quotes)
        return mo_lines_fail(lines, error, "a quotation mark opens here and never closes");
    lines->buffer[lines->length] = '\0';
    if (unit != EOF || lines->length > 0)
        lines->text = lines->buffer;
    return MO_OK;
}

void mo_lines_release(mo_lines *lines)
{
    free(lines->buffer);
    lines->buffer = lines->text = NULL;
    lines->capacity = 0;
}
