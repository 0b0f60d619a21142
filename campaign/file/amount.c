/* Amounts that depend on the problem, such as a budget of 1e4 * dim. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "campaign/file/syntax.h"
#include "core/base/error.h"
#include "core/base/number.h"

typedef struct reader {
    const char *at;
    amount_lookup *lookup;
    const void *context;
    amount *read;
    mo_error *error;
    bool is_explained, is_too_long;
} reader;

static void spell(reader *self, const char *word)
{
    size_t length = strlen(self->read->text), room = sizeof self->read->text - length;
    self->is_too_long |= (size_t)snprintf(self->read->text + length, room, "%s", word) >= room;
}

static bool take(reader *self, const char *sign)
{
    self->at += strspn(self->at, " \t");
    if (*self->at != *sign)
        return false;
    self->at++;
    spell(self, sign);
    return true;
}

static bool continues_word(const char *start, const char *at)
{
    bool is_exponent_sign = (*at == '-' || *at == '+') && !isalpha((unsigned char)*start) &&
                            at > start && tolower((unsigned char)at[-1]) == 'e';
    return isalnum((unsigned char)*at) || *at == '_' || *at == '.' || is_exponent_sign;
}

/* NaN where there is no number or name, or the name has no value. */
static double read_word(reader *self)
{
    const char *start = self->at += strspn(self->at, " \t");
    while (continues_word(start, self->at))
        self->at++;
    char word[sizeof self->read->text];
    snprintf(word, sizeof word, "%.*s", (int)(self->at - start), start);
    double value = 0;
    if (!isalpha((unsigned char)*word)) {
        if (self->at - start >= (ptrdiff_t)sizeof word || !mo_number_parse(word, &value))
            return NAN;
        spell(self, mo_number_exact(value).text);
        return value;
    }
    for (char *c = word; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    spell(self, word);
    self->read->has_names = true;
    value = self->lookup ? self->lookup(self->context, word, self->error) : 1;
    self->is_explained |= isnan(value);
    return value;
}

static double read_power(reader *self)
{
    double base = read_word(self);
    if (!take(self, "^"))
        return base;
    double power = read_word(self), value = 1;
    if (!(power >= 1 && power <= 9 && power == floor(power)))
        return NAN;
    for (int k = 0; k < (int)power; k++)
        value *= base;
    return value;
}

static double read_product(reader *self)
{
    double value = read_power(self);
    while (take(self, "*"))
        value *= read_power(self);
    return value;
}

double amount_look_up(const void *context, const char *name, mo_error *error)
{
    const amount_scope *scope = context;
    if (strcmp(name, "dim") == 0)
        return (double)scope->dimension;
    if (strcmp(name, "optimum") == 0) {
        if (isnan(scope->optimum))
            return MO_FAIL(error, NAN, "%s has no known optimum", scope->title);
        return scope->seeks_opposite ? MO_FAIL(error, NAN,
                                               "%s has no known optimum under maximise, only a "
                                               "least value; give a number",
                                               scope->title)
                                     : scope->optimum;
    }
    double number = scope->parameter(scope->parameters, name);
    if (isnan(number))
        mo_error_format(error, "'%s' is not dim, optimum or a numeric parameter of %s", name,
                        scope->title);
    return number;
}

mo_status amount_read(const char *text, amount_lookup *lookup, const void *context, amount *read,
                      mo_error *error)
{
    *read = (amount){0};
    reader self = {.at = text, .lookup = lookup, .context = context, .read = read, .error = error};
    read->value = take(&self, "-") ? -read_product(&self) : read_product(&self);
    for (bool adds = true; (adds = take(&self, "+")) || take(&self, "-");)
        read->value += adds ? read_product(&self) : -read_product(&self);
    if (self.is_explained)
        return MO_ERROR_INPUT;
    if (*self.at || self.is_too_long || !isfinite(read->value))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%.100s' is not a number, or a short formula such as 1e4 * dim", text);
    return MO_OK;
}
