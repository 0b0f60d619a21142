/* Sections and keys. Debian's inih would silently drop empty sections, and the text after a ';'. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/file/syntax.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/lines.h"
#include "core/base/names.h"
#include "core/base/scroll.h"

#define BLANKS " \t"

void ini_normalise(char *name)
{
    for (; *name; name++)
        *name = (char)(*name == '_' ? '-' : tolower((unsigned char)*name));
}

static char *trimmed(char *text)
{
    /* Text that is pasted from a web page brings no-break spaces. */
    for (char *space = text; (space = strstr(space, "\xc2\xa0"));)
        space[0] = space[1] = ' ';
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

static mo_status not_utf8(const mo_lines *lines, mo_error *error)
{
    return mo_lines_fail(lines, error, "this is not UTF-8; save the file in that encoding");
}

/* The ']' that only a comment follows, or NULL. */
static char *header_end(char *line)
{
    for (char *end = strchr(line, ']'); end; end = strchr(end + 1, ']'))
        if (strchr("#;", end[1 + strspn(end + 1, BLANKS ",")]))
            return end;
    return NULL;
}

static mo_status read_header(const mo_lines *lines, char *line, json_t *sections, mo_error *error)
{
    char *end = header_end(line);
    if (!end)
        return mo_lines_fail(lines, error, "a section's name must end the line with ']'");
    *end = '\0';
    char *kind = trimmed(line + 1);
    char *names = kind + strcspn(kind, BLANKS);
    if (*names)
        *names++ = '\0';
    ini_normalise(kind);
    bool is_campaign = strcmp(kind, "campaign") == 0;
    if (!is_campaign && strcmp(kind, "algorithm") != 0 && strcmp(kind, "problem") != 0)
        return mo_lines_fail(lines, error,
                             "there is no section '%.100s'; use [campaign], [algorithm NAME] or "
                             "[problem NAME]",
                             kind);
    if (is_campaign == (*names != '\0'))
        return mo_lines_fail(lines, error, "write [%s%s]", kind, is_campaign ? "" : " NAME");
    json_t *section = json_pack("{ss ss sI s{}}", "kind", kind, "names", names, "line",
                                (json_int_t)lines->number, "keys");
    return json_array_append_new(sections, section) == 0 ? MO_OK : not_utf8(lines, error);
}

static mo_status read_key(const mo_lines *lines, char *line, ini_key_test *is_key, json_t *sections,
                          mo_error *error)
{
    json_t *keys = json_object_get(json_array_get(sections, json_array_size(sections) - 1), "keys");
    char *equals = strchr(line, '=');
    if (!keys && is_key && is_key(line))
        return mo_lines_fail(lines, error,
                             "write KEY = VALUE under a section, such as [campaign]; or, if this "
                             "is a title, start it with #");
    if (!keys && !equals)
        return MO_OK; /* a title */
    if (!keys)
        return mo_lines_fail(lines, error, "a key must follow a section, such as [campaign]");
    if (!equals || equals == line)
        return mo_lines_fail(
            lines, error, "expected KEY = VALUE, a [section] or a # comment, not '%.100s'", line);
    *equals = '\0';
    char *key = trimmed(line);
    ini_normalise(key);
    if (json_object_get(keys, key))
        return mo_lines_fail(lines, error,
                             "'%.100s' is already on line %lld; for several values, list them "
                             "between commas",
                             key,
                             (long long)mo_json_member_integer(json_object_get(keys, key), "line"));
    if (json_object_size(keys) == INI_MOST_KEYS)
        return mo_lines_fail(lines, error, "a section has at most %d keys", INI_MOST_KEYS);
    json_t *entry =
        json_pack("{ss sI}", "text", trimmed(equals + 1), "line", (json_int_t)lines->number);
    return json_object_set_new(keys, key, entry) == 0 ? MO_OK : not_utf8(lines, error);
}

static mo_status read_line(const mo_lines *lines, ini_key_test *is_key, json_t *sections,
                           mo_error *error)
{
    char *line = trimmed(lines->text);
    if (strchr("#;", line[strspn(line, BLANKS ",")]))
        return MO_OK;
    return *line == '[' ? read_header(lines, line, sections, error)
                        : read_key(lines, line, is_key, sections, error);
}

mo_status ini_read(FILE *file, const char *name, ini_key_test *is_key, json_t **sections,
                   char **text, mo_error *error)
{
    size_t length = 0, total = 0;
    *text = NULL;
    *sections = json_array();
    FILE *copy = *sections ? mo_scroll_open(text, &length) : NULL;
    if (!copy)
        return MO_OUT_OF_MEMORY(error);
    mo_lines lines = {.file = file, .name = name};
    mo_status status = mo_lines_next(&lines, error);
    while (status == MO_OK && lines.text) {
        total += lines.length + 1;
        fprintf(copy, "%s\n", lines.text);
        status = total > INI_MOST_BYTES
                     ? mo_lines_fail(&lines, error, "a campaign file holds at most 1 MiB")
                     : read_line(&lines, is_key, *sections, error);
        if (status == MO_OK)
            status = mo_lines_next(&lines, error);
    }
    mo_lines_release(&lines);
    return fclose(copy) == 0 ? status : MO_OUT_OF_MEMORY(error);
}
