/* A value's items: between commas, perhaps quoted, perhaps ranges. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/file/syntax.h"
#include "core/base/error.h"
#include "core/base/number.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

typedef struct splitter {
    const char *start, *at;
    list_kind kind;
    json_t *items;
    char *item; /* room for the longest */
    mo_error *error;
    bool has_bare_equals; /* in an item without quotes */
} splitter;

static bool is_numeric(const splitter *self)
{
    return self->kind == LIST_OF_WHOLES || self->kind == LIST_OF_NUMBERS;
}

/* Whether the ';' starts a comment, and does not part two values. */
static bool is_remark(const splitter *self, const char *at)
{
    const char *next = at + 1 + strspn(at + 1, BLANKS);
    return at > self->start && strchr(BLANKS, at[-1]) && *next != '"' && *next != '\'' &&
           !isdigit((unsigned char)next[strspn(next, "-.")]);
}

/* A text may well hold ';' or '#', so only a '#' that stands apart starts a comment in one. */
static bool is_end(const splitter *self, const char *at)
{
    if (*at == '\0')
        return true;
    if (is_numeric(self) || self->kind == LIST_OF_WORDS)
        return *at == '#' || (*at == ';' && is_remark(self, at));
    return *at == '#' && (at == self->start || strchr(BLANKS, at[-1])) && strchr(BLANKS, at[1]);
}

/* False, with nothing taken, unless the quotes hold the whole item. */
static bool take_quoted(splitter *self)
{
    char quote = *self->at, *out = self->item;
    if (quote != '"' && quote != '\'')
        return false;
    const char *at = self->at + 1;
    for (; *at && (*at != quote || at[1] == quote); at++) {
        at += *at == quote;
        *out++ = *at;
    }
    *out = '\0';
    const char *after = *at ? at + 1 + strspn(at + 1, BLANKS) : NULL;
    if (!after || !(strchr("#;", *after) || (*after == ',' && self->kind != LIST_OF_ONE)))
        return false;
    bool parts_values = *after == ';' && self->kind != LIST_OF_ONE && !is_remark(self, after);
    self->at = *after == ',' || parts_values ? after : strchr(after, '\0');
    return true;
}

/* Commas inside brackets or quotes, as in max(x, y), belong to the item. */
static void take_plain(splitter *self)
{
    const char *at = self->at;
    for (size_t depth = 0; !is_end(self, at); at++) {
        if (*at == ',' && depth == 0 && self->kind != LIST_OF_ONE)
            break;
        if ((*at == '"' || *at == '\'') && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
        else if (strchr("([{", *at))
            depth++;
        else if (strchr(")]}", *at) && depth > 0)
            depth--;
    }
    size_t length = (size_t)(at - self->at);
    while (length > 0 && strchr(BLANKS, self->at[length - 1]))
        length--;
    memcpy(self->item, self->at, length);
    self->item[length] = '\0';
    self->at = at;
}

static mo_status add(splitter *self, json_t *item)
{
    if (json_array_append_new(self->items, item) != 0)
        return MO_OUT_OF_MEMORY(self->error);
    return json_array_size(self->items) <= LIST_MOST_ITEMS
               ? MO_OK
               : MO_FAIL(self->error, MO_ERROR_INPUT, "a list holds at most %d values",
                         LIST_MOST_ITEMS);
}

typedef struct range {
    double first, last, step;
    bool has_step;
} range;

static bool read_number(const char *from, const char *to, double *number)
{
    char text[40], word[40], extra[2];
    return to - from < (ptrdiff_t)sizeof text &&
           snprintf(text, sizeof text, "%.*s", (int)(to - from), from) >= 0 &&
           sscanf(text, "%39s %1s", word, extra) == 1 && mo_number_parse(word, number);
}

static bool read_range(const char *text, range *read)
{
    const char *dots = strstr(text, ".."), *step = strcasestr(text, " step "),
               *end = strchr(text, 0);
    *read = (range){.step = 1, .has_step = step != NULL};
    return dots && dots[2] != '.' && (!step || step > dots) &&
           read_number(text, dots, &read->first) &&
           read_number(dots + 2, step ? step : end, &read->last) &&
           (!step || read_number(step + strlen(" step "), end, &read->step));
}

static mo_status add_range(splitter *self, int prefix, range of)
{
    if (!of.has_step && (of.first != floor(of.first) || of.last != floor(of.last)))
        return MO_FAIL(self->error, MO_ERROR_INPUT,
                       "the range '%.100s' needs a step, as in 0.1..0.5 step 0.1", self->item);
    if (of.last < of.first || of.step <= 0)
        return MO_FAIL(self->error, MO_ERROR_INPUT, "the range '%.100s' must rise", self->item);
    double steps = floor((of.last - of.first) / of.step + 1e-9);
    mo_status status = MO_OK;
    for (size_t k = 0; (double)k <= steps && status == MO_OK; k++) {
        double value = of.first + (double)k * of.step;
        /* Rounded, so that three steps of 0.1 are 0.3. */
        mo_number_text number =
            value == floor(value) ? mo_number_exact(value)
                                  : mo_number_rounded(fabs(value) < 1e-9 * of.step ? 0 : value, 12);
        status = add(self, json_sprintf("%.*s%s", prefix, self->item, number.text));
    }
    return status;
}

/* Whether the comma after the item may be a decimal one, or group thousands. */
static bool is_inside_a_number(const splitter *self)
{
    const char *digits = self->item + (*self->item == '-'), *next = self->at + 1;
    if (!is_numeric(self) || *self->at != ',' || digits[strspn(digits, DIGITS)] != '\0')
        return false;
    size_t following = strspn(next, DIGITS);
    if (following == 0 || next[following] == '.')
        return false;
    return self->kind == LIST_OF_NUMBERS || (*next == '0' && following > 1);
}

static mo_status refuse_semicolon(const splitter *self)
{
    return MO_FAIL(self->error, MO_ERROR_INPUT,
                   "'%.100s' has a semicolon; a list takes commas, and a comment starts with #",
                   self->start);
}

static mo_status take_item(splitter *self)
{
    if (take_quoted(self))
        return *self->at == ';' ? refuse_semicolon(self) : add(self, json_string(self->item));
    bool opens_quote = (*self->at == '"' || *self->at == '\'') && !strchr(self->at + 1, *self->at);
    take_plain(self);
    if (opens_quote)
        return MO_FAIL(self->error, MO_ERROR_INPUT, "a quotation mark opens and never closes");
    if (*self->item == '\0')
        return MO_FAIL(self->error, MO_ERROR_INPUT, "a value is missing");
    self->has_bare_equals |= strchr(self->item, '=') != NULL;
    if (is_inside_a_number(self))
        return MO_FAIL(self->error, MO_ERROR_INPUT,
                       "'%.100s' may be one number or several; write a number with a decimal point "
                       "and no commas, and put a space after each comma of a list",
                       self->start);
    if (is_numeric(self) && strchr(self->item, ';'))
        return refuse_semicolon(self);
    const char *colon = self->kind == LIST_OF_NAMES ? strrchr(self->item, ':') : NULL;
    int prefix = colon ? (int)(colon + 1 - self->item) : 0;
    range of;
    if (self->kind != LIST_OF_ONE && read_range(self->item + prefix, &of))
        return add_range(self, prefix, of);
    return add(self, json_string(self->item));
}

mo_status list_split(const char *text, list_kind kind, json_t **items, mo_error *error)
{
    *items = json_array();
    splitter self = {text, text, kind, *items, malloc(strlen(text) + 1), error, false};
    mo_status status = self.item ? MO_OK : MO_OUT_OF_MEMORY(error);
    while (status == MO_OK) {
        self.at += strspn(self.at, BLANKS);
        status = take_item(&self);
        /* A spreadsheet pads its rows with commas. */
        if (is_end(&self, self.at + strspn(self.at, BLANKS ",")))
            break;
        self.at++;
    }
    if (status == MO_OK && kind == LIST_OF_TEXTS && self.has_bare_equals &&
        json_array_size(*items) > 1)
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "this may be one value or several; put it in quotes, as \"%.*s\", or "
                         "quote each value of a list",
                         (int)fmin((double)(self.at - text), 200), text);
    free(self.item);
    return status;
}
