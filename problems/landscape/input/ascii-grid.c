#include "problems/landscape/input/ascii-grid.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/base/error.h"
#include "core/base/fields.h"

enum { LONGEST_WORD = 400, LONGEST_START = 2000 };

typedef struct scanner {
    FILE *file;
    int next; /* the character after the word */
    char word[LONGEST_WORD + 1];
    size_t length;
    bool is_digits;
    char null[LONGEST_WORD + 1]; /* the word that a header of GRASS's gives for no data */
} scanner;

static bool is_line_end(int c)
{
    return c == '\n' || c == '\r' || c == EOF;
}

static bool is_gap(int c)
{
    return c == ' ' || c == '\t' || is_line_end(c);
}

static bool next_word(scanner *in)
{
    while (in->next != EOF && is_gap(in->next))
        in->next = getc_unlocked(in->file);
    in->is_digits = true;
    for (in->length = 0; !is_gap(in->next) && in->length < LONGEST_WORD; in->length++) {
        in->is_digits &= in->next >= '0' && in->next <= '9';
        in->word[in->length] = (char)in->next;
        in->next = getc_unlocked(in->file);
    }
    in->word[in->length] = '\0';
    return in->length > 0;
}

static bool is_nan(const scanner *in)
{
    return strcasecmp(in->word, "nan") == 0;
}

static bool is_number(const scanner *in)
{
    if (in->is_digits)
        return true;
    const char *mark = strpbrk(in->word, ".,");
    mo_spelt_number number;
    return strspn(in->word, "0123456789+-.,eE") == in->length &&
           !(mark && strpbrk(mark + 1, ".,")) &&
           mo_field_number((mo_field){in->word, in->length}, &number);
}

/* To GDAL, the header's lines are those that start with a letter. False if it would take the first
 * cell for one of them. */
static bool find_first_cell(scanner *in)
{
    for (;;) {
        while (in->next == '\n' || in->next == '\r')
            in->next = getc_unlocked(in->file);
        bool is_of_header = isalpha(in->next);
        if (!next_word(in) || !is_of_header)
            return true;
        if (is_nan(in) || strcmp(in->word, "NA") == 0)
            return false;
        if (strncasecmp(in->word, "null:", 5) == 0) {
            size_t skipped = in->length > 5 ? 5 : 0;
            if (skipped || next_word(in))
                memcpy(in->null, in->word + skipped, in->length + 1 - skipped);
        }
        while (!is_line_end(in->next))
            in->next = getc_unlocked(in->file);
    }
}

/* Where the first line that could begin a header lies, or -1. */
static long find_header(FILE *file)
{
    static const char *const keys[] = {"ncols", "nrows", "xll", "yll", "cellsize", "nodata_", NULL};
    char start[LONGEST_START + 1] = "";
    start[fread(start, 1, LONGEST_START, file)] = '\0';
    if (strstr(start, "[georeference]")) /* R's header has nrows and ncols too */
        return -1;
    const char *line = start + (strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (; *line && strcasestr(line, "ncols"); line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        for (const char *const *key = keys; *key; key++)
            if (strncasecmp(line, *key, strlen(*key)) == 0)
                return line - start;
    }
    return -1;
}

/* Takes the file at its start, and leaves it there. */
static bool is_of_grass(FILE *file)
{
    static const char *const keys[] = {
        "north:", "south:", "east:", "west:", "rows:", "cols:", NULL};
    char start[LONGEST_START + 1] = "";
    start[fread(start, 1, LONGEST_START, file)] = '\0';
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    const char *const *key = keys;
    while (*key && strcasestr(start, *key))
        key++;
    return !*key && isalpha((unsigned char)*start) && !strcasestr(start, "ncols");
}

static land_grid_mending survey_grass(FILE *file)
{
    land_grid_mending mending = {.cells = -1};
    for (int c = getc_unlocked(file); c != EOF; c = getc_unlocked(file)) {
        if (c == '\0') /* a binary format that quotes such a header */
            return (land_grid_mending){.header = -1, .cells = -1};
        mending.stars += c == '*';
    }
    mending.is_needed = mending.stars > 0;
    return mending;
}

land_grid_mending land_ascii_grid_survey(FILE *file)
{
    if (is_of_grass(file))
        return survey_grass(file);
    land_grid_mending mending = {.header = find_header(file), .cells = -1};
    scanner in = {.file = file, .next = '\n'};
    if (mending.header >= 0 && fseek(file, mending.header, SEEK_SET) == 0 && !find_first_cell(&in))
        mending.cells = ftell(file) - (long)in.length - (in.next != EOF);
    mending.is_needed = mending.header > 0 || mending.cells >= 0;
    return mending;
}

bool land_ascii_grid_mend(FILE *file, land_grid_mending mending, FILE *copy)
{
    if (fseek(file, mending.header, SEEK_SET) != 0)
        return false;
    long at = mending.header;
    for (int c = getc_unlocked(file); c != EOF; c = getc_unlocked(file), at++)
        if ((at == mending.cells && putc_unlocked(' ', copy) == EOF) ||
            (c == '*' && mending.stars ? fputs(LAND_STAR_TEXT, copy) : putc_unlocked(c, copy)) ==
                EOF)
            return false;
    return !ferror(file);
}

mo_status land_ascii_grid_check(FILE *file, const char *name, size_t width, size_t height,
                                bool *has_nan, mo_error *error)
{
    scanner in = {.file = file, .next = '\n'};
    *has_nan = false;
    bool takes_stars = is_of_grass(file);
    long header = find_header(file);
    if (fseek(file, header > 0 ? header : 0, SEEK_SET) != 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s must be a file that can be read twice", name);
    find_first_cell(&in);
    size_t count = 0;
    for (; in.length > 0; next_word(&in), count++) {
        if (is_number(&in) || (takes_stars && strcmp(in.word, "*") == 0) ||
            (takes_stars && strcmp(in.word, in.null) == 0 && !is_nan(&in)))
            continue;
        if (!is_nan(&in))
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s has '%.*s' for row %zu, column %zu; after the header, an ASCII grid "
                           "has only numbers between spaces, with %s for no data",
                           name, mo_field_shown((mo_field){in.word, in.length}), in.word,
                           count / width + 1, count % width + 1,
                           takes_stars ? "*" : "its NODATA_value");
        *has_nan = true;
    }
    if (count != width * height)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s has %zu cells, but its header says %zu columns and %zu rows; correct "
                       "%s, or export it again",
                       name, count, width, height,
                       takes_stars ? "cols and rows" : "ncols and nrows");
    return MO_OK;
}

mo_status land_ascii_grid_explain(FILE *file, const char *name, mo_error *error)
{
    char start[LONGEST_START + 1];
    size_t length = 0; /* without the zeros of UTF-16 */
    for (size_t at = 0, read = fread(start, 1, LONGEST_START, file); at < read; at++)
        if (start[at] != '\0')
            start[length++] = start[at];
    start[length] = '\0';
    if (!strcasestr(start, "ncols"))
        return MO_OK;
    return MO_FAIL(error, MO_ERROR_INPUT,
                   "%s is not a plain ASCII grid; save it as UTF-8, with "
                   "lines of ncols, nrows, xllcorner, yllcorner and cellsize, each with a space "
                   "and a number, and then the cells",
                   name);
}
