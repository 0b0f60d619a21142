#include "core/base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character at `text`, or 0 if it is not one that JSON and XML both allow. */
static size_t character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    unsigned code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    int reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code < least[length] || code > 0x10ffff || reserved ? 0 : length;
}

void mo_text_make_utf8(char *text)
{
    for (; *text; text += character_length(text))
        if (character_length(text) == 0)
            *text = '?';
}

char *mo_text_as_utf8(const char *text)
{
    char *copy = strdup(text);
    if (copy)
        mo_text_make_utf8(copy);
    return copy;
}

void mo_text_write_xml(FILE *file, const char *text)
{
    mo_text_write_xml_until(file, text, "");
}

const char *mo_text_write_xml_until(FILE *file, const char *text, const char *stops)
{
    while (!strchr(stops, *text)) {
        size_t length = character_length(text);
        if (length == 0 || (unsigned char)*text < ' ')
            fputc('?', file);
        else if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fwrite(text, 1, length, file);
        text += length ? length : 1;
    }
    return text;
}

void mo_text_write_csv(FILE *file, const char *text)
{
    const char *shown = text;
    while (*shown && (unsigned char)*shown <= ' ')
        shown++;
    bool quoted = strpbrk(text, ",;\"") || *shown == '#'; /* which would start a comment */
    if (quoted)
        fputc('"', file);
    if (*text && strchr("=+-@", *text))
        fputc('\'', file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
    }
    if (quoted)
        fputc('"', file);
}

void mo_text_write_shell(FILE *file, const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*text && text[strspn(text, plain)] == '\0') {
        fputs(text, file);
        return;
    }
    fputc('\'', file);
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", file);
        else
            fputc(*text, file);
    fputc('\'', file);
}
