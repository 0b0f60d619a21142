#include "problems/command/answer.h"

#include <math.h>
#include <string.h>

#include "core/base/names.h"
#include "core/base/number.h"

#define SEPARATORS " \t\r,"

/* %f writes the largest double in over 300 digits. */
enum { LONGEST_NUMBER = 511 };

void transcript_clear(transcript *heard)
{
    *heard =
        (transcript){.line = heard->line, .capacity = heard->capacity, .numbers = heard->numbers};
    heard->line[0] = '\0';
}

static void begin_line(transcript *heard)
{
    heard->line[heard->length] = '\0';
    if (heard->lines > 0 && !heard->too_long && !heard->has_rival)
        heard->has_rival = answer_read(heard->line, heard->numbers, NULL, 0) != ANSWER_GARBAGE;
    heard->lines++;
    heard->length = 0;
    heard->unfinished = true;
    heard->too_long = false;
}

/* A program that sees a terminal may send it colours and the like. What is left of an escape that
 * is not known here spoils its line. */
static bool is_for_the_terminal(transcript *heard, char c)
{
    bool is_printable = c >= ' ' && c <= '~';
    bool begins = heard->place == AFTER_ESCAPE && (c == '[' || c == '(');
    bool goes_on = is_printable && (heard->place == IN_CONTROL || heard->place == IN_CHARSET);
    bool is_whole = heard->place == AFTER_ESCAPE && is_printable && strchr("78=>", c);
    if (begins)
        heard->place = c == '[' ? IN_CONTROL : IN_CHARSET;
    else if (!goes_on || heard->place == IN_CHARSET || c >= '@')
        heard->place = c == '\033' ? AFTER_ESCAPE : IN_TEXT;
    return c == '\033' || begins || goes_on || is_whole;
}

void transcript_add(transcript *heard, const char *bytes, size_t size)
{
    for (const char *c = bytes; c < bytes + size; c++) {
        if (is_for_the_terminal(heard, *c))
            continue;
        if (*c == '\n')
            heard->unfinished = false;
        if (!heard->unfinished) {
            if (*c == '\n' || *c == '\r' || *c == ' ' || *c == '\t')
                continue;
            begin_line(heard);
        }
        if (heard->length + 1 == heard->capacity)
            heard->too_long = true;
        else
            heard->line[heard->length++] = (char)(*c ? *c : '?');
    }
    heard->line[heard->length] = '\0';
}

static answer read_number(const char *text, size_t length, double *value)
{
    char number[LONGEST_NUMBER + 1];
    if (length > LONGEST_NUMBER)
        return ANSWER_GARBAGE;
    memcpy(number, text, length);
    number[length] = '\0';
    const char *name = number + (*number == '-' || *number == '+');
    if (mo_names_match(name, "nan") || mo_names_match(name, "na") || mo_names_match(name, "inf") ||
        mo_names_match(name, "infinity"))
        return ANSWER_NOT_FINITE;
    char *fortran_exponent = strpbrk(number, "dD");
    if (fortran_exponent)
        *fortran_exponent = 'e';
    *value = 0;
    if (mo_number_parse(number, value))
        return ANSWER_NUMBERS;
    return isinf(*value) ? ANSWER_NOT_FINITE : ANSWER_GARBAGE;
}

answer answer_read(const char *line, size_t count, double *values, size_t stride)
{
    size_t found = 0;
    bool finite = true;
    for (line += strspn(line, SEPARATORS); *line; line += strspn(line, SEPARATORS), found++) {
        size_t length = strcspn(line, SEPARATORS);
        double value = NAN;
        answer kind = read_number(line, length, &value);
        if (kind == ANSWER_GARBAGE || found == count)
            return ANSWER_GARBAGE;
        finite = finite && kind == ANSWER_NUMBERS;
        if (values)
            values[found * stride] = value;
        line += length;
    }
    /* A point that has failed needs no constraints. */
    if (!finite && (found == 1 || found == count))
        return ANSWER_NOT_FINITE;
    return found == count ? ANSWER_NUMBERS : ANSWER_GARBAGE;
}
