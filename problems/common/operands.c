/* A formula's numbers, categories and columns. */
#include <string.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "problems/common/parser.h"

void parser_read_number(parser *in)
{
    const char *start = in->at;
    size_t length = strspn(start, "0123456789.");
    const char *exponent = start + length;
    if (*exponent == 'e' || *exponent == 'E') {
        size_t sign = exponent[1] == '-' || exponent[1] == '+';
        size_t digits = strspn(exponent + 1 + sign, "0123456789");
        length += digits ? 1 + sign + digits : 0;
    }
    double value = 0;
    if (!mo_number_parse(parser_take_word(in, length).text, &value))
        parser_fault(in, start, "this is not a finite number");
    builder_constant(&in->into->built, value);
}

static void push_is_category(builder *built, instruction variable, size_t position)
{
    builder_add(built, variable);
    builder_constant(built, (double)position);
    builder_binary(built, OP_EQUAL);
}

void parser_read_categorical(parser *in, const declaration *variable, instruction push)
{
    builder *built = &in->into->built;
    word label;
    double number = 0;
    size_t count = 0;
    bool numeric = true;
    for (; category_at(variable->categories, count, label.text, sizeof label.text); count++)
        numeric &= mo_number_parse(label.text, &number);
    in->terms += count;
    for (size_t k = 0;
         numeric && category_at(variable->categories, k, label.text, sizeof label.text); k++) {
        mo_number_parse(label.text, &number);
        push_is_category(built, push, k);
        builder_constant(built, number);
        builder_binary(built, OP_MULTIPLY);
        if (k > 0)
            builder_binary(built, OP_ADD);
    }
    if (numeric)
        return;
    const char *start = parser_next(in);
    size_t length = parser_accept(in, "==") ? strcspn(parser_next(in), "),;") : 0;
    while (length > 0 && in->at[length - 1] == ' ')
        length--;
    word wanted = parser_take_word(in, length);
    for (size_t k = 0; category_at(variable->categories, k, label.text, sizeof label.text); k++)
        if (strcmp(label.text, wanted.text) == 0) {
            push_is_category(built, push, k);
            return;
        }
    parser_fault(in, start, "write (%s == CATEGORY), which is 1 or 0, with one of %s",
                 variable->name, variable->categories);
}

void parser_read_column(parser *in, const char *start, word name)
{
    formula *into = in->into;
    uint32_t column = 0;
    while (column < into->column_count && !mo_names_match(into->columns[column], name.text))
        column++;
    if (column < into->column_count && strcmp(into->columns[column], name.text) != 0)
        parser_fault(in, start,
                     "columns are found in any letter case, so %s and %s would be one; spell them "
                     "alike, or rename one",
                     into->columns[column], name.text);
    if (column == into->column_count) {
        word *kept =
            column < MOST_COLUMNS ? into->host->allocate(into->host, 1, sizeof *kept) : NULL;
        if (!kept) {
            if (column < MOST_COLUMNS)
                parser_fault(in, start, "out of memory");
            else
                parser_fault(in, start, "a model may read %d columns", MOST_COLUMNS);
            return;
        }
        *kept = name;
        into->columns[into->column_count++] = kept->text;
    }
    builder_add(&into->built, (instruction){OP_PUSH, FROM_COLUMN, column, 0});
}
