#include "problems/dag/read/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/lines.h"
#include "core/base/number.h"

enum { CHUNK = 1 << 16, LONGEST_NUMBER = 400, END_OF_FILE_MARK = 0x1a };

static void place_message(const dag_source *source, size_t line, mo_error *message)
{
    if (line)
        mo_error_prepend(message, "%s, line %zu: ", source->path, line);
    else
        mo_error_prepend(message, "%s: ", source->path);
}

void dag_source_refuse(dag_source *source, size_t line, const char *format, ...)
{
    if (source->status != MO_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(source->error, format, arguments);
    va_end(arguments);
    place_message(source, line, source->error);
    source->status = MO_ERROR_INPUT;
}

void dag_warn(const mo_host *host, dag_warnings *kept, const char *text)
{
    host->message(host, MO_MESSAGE_WARNING, "%s", text);
    if (kept->count < sizeof kept->items / sizeof *kept->items)
        mo_error_format(&kept->items[kept->count++], "%s", text);
}

void dag_source_warn(dag_source *source, size_t line, const char *format, ...)
{
    if (source->warnings++ >= DAG_MOST_FILE_WARNINGS)
        return;
    mo_error warning;
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(&warning, format, arguments);
    va_end(arguments);
    place_message(source, line, &warning);
    dag_warn(source->host, source->kept, warning.message);
}

size_t dag_source_line(dag_source *source, const char *place)
{
    size_t offset = (size_t)(place - source->text);
    if (offset < source->counted)
        source->counted = source->breaks = 0;
    const char *next = source->text + source->counted;
    for (; (next = memchr(next, '\n', (size_t)(place - next))); next++)
        source->breaks++;
    source->counted = offset;
    return source->breaks + 1;
}

bool dag_plain_number(const char *text, size_t length, double *number)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    char copy[LONGEST_NUMBER];
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return mo_number_parse(copy + strspn(copy, " "), number);
}

static bool is_within_limit(dag_source *source, size_t bytes)
{
    return bytes <= DAG_MOST_BYTES ||
           DAG_FAIL(source, 0, "the file passes the limit of %d GiB", DAG_MOST_BYTES >> 30);
}

/* For `more` bytes and a terminator. */
static bool make_room(dag_source *source, size_t *capacity, size_t more)
{
    if (!is_within_limit(source, source->length))
        return false;
    if (source->length + more < *capacity)
        return true;
    *capacity = 2 * source->length + more + 1;
    char *text = realloc(source->text, *capacity);
    if (text)
        source->text = text;
    return dag_allocated(source, text);
}

static bool load_utf16(dag_source *source, FILE *file)
{
    mo_lines lines = {.file = file, .name = source->path};
    size_t capacity = 0;
    while ((source->status = mo_lines_next(&lines, source->error)) == MO_OK &&
           make_room(source, &capacity, lines.length + 1) && lines.text) {
        memcpy(source->text + source->length, lines.text, lines.length);
        source->length += lines.length;
        source->text[source->length++] = '\n';
    }
    mo_lines_release(&lines);
    return source->status == MO_OK;
}

static bool refuse_unreadable(dag_source *source)
{
    return DAG_FAIL(source, 0, "cannot read it: %s", strerror(errno));
}

/* Not by lines, since a large JSON file may have only one. */
static bool load_bytes(dag_source *source, FILE *file)
{
    size_t capacity = 0;
    for (size_t added = CHUNK; added == CHUNK; source->length += added) {
        if (!make_room(source, &capacity, CHUNK))
            return false;
        added = fread(source->text + source->length, 1, CHUNK, file);
        if (memchr(source->text + source->length, '\0', added))
            return DAG_FAIL(source, 0, "this is not text; unpack it, or save it as text in UTF-8");
    }
    return !ferror(file) || refuse_unreadable(source);
}

static bool load(dag_source *source, FILE *file)
{
    struct stat about;
    if (fstat(fileno(file), &about) == 0 && !is_within_limit(source, (size_t)about.st_size))
        return false;
    int first = getc(file);
    if (first == EOF)
        return ferror(file) ? refuse_unreadable(source) : make_room(source, &(size_t){0}, 0);
    ungetc(first, file);
    return first == 0xff || first == 0xfe ? load_utf16(source, file) : load_bytes(source, file);
}

static void tidy(dag_source *source)
{
    source->text[source->length] = '\0';
    char *to = source->text;
    const char *from = to + (strncmp(to, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    while (*from) {
        size_t kept = (size_t)(strchrnul(from, '\r') - from);
        memmove(to, from, kept);
        to += kept;
        from += kept;
        if (*from == '\r') {
            from += from[1] == '\n' ? 2 : 1;
            *to++ = '\n';
        }
    }
    if (to > source->text && to[-1] == END_OF_FILE_MARK)
        to--;
    *to = '\0';
    source->length = (size_t)(to - source->text);
}

bool dag_source_load(dag_source *source, const char *what)
{
    FILE *file = fopen(source->path, "re");
    if (!file) {
        source->status = MO_FAIL(source->error, MO_ERROR_INPUT, "cannot read the %s '%s': %s", what,
                                 source->path, strerror(errno));
        return false;
    }
    bool loaded = load(source, file);
    fclose(file);
    if (!loaded)
        return false;
    tidy(source);
    return source->text[strspn(source->text, " \t\n")] ||
           DAG_FAIL(source, 0, "the %s file is empty", what);
}
