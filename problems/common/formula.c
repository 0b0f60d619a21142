/* Recursive descent, which writes code as it reads. A sum is unrolled by reading its body again for
 * each index, so indices are constants and the machine has no jumps. */
// NOLINTBEGIN(misc-no-recursion): MOST_NESTING bounds it
#include "problems/common/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/names.h"
#include "problems/common/parser.h"

enum { MOST_NESTING = 100, MOST_TERMS = 2000000 };

#define FUNCTION(code, name, result) {name, code},
static const struct function {
    const char *name;
    operation code;
} functions[] = {EACH_UNARY(FUNCTION) EACH_BINARY(FUNCTION){"sum", OP_ADD}, {"prod", OP_MULTIPLY}};

static void read_sum(parser *in);
static void read_comparison(parser *in);
static void read_signed(parser *in);

static double read_whole_constant(parser *in)
{
    const char *start = parser_next(in);
    double value = 0;
    read_sum(in);
    if (!builder_take_constant(&in->into->built, &value) || value != floor(value) ||
        fabs(value) > 1e9)
        parser_fault(in, start,
                     "an index must be a whole number, made of constants and the indices of sums");
    return value;
}

/* After "sum(": NAME = FIRST : LAST , BODY */
static void read_series(parser *in, operation code)
{
    const char *start = parser_next(in);
    counter index = {parser_take_word(in, name_length(start)), 0, in->counters};
    if (!index.name.text[0] || !parser_accept(in, "="))
        parser_fault(in, start, "expected an index and its range, as in sum(i=1:9, v[i]^2)");
    double first = read_whole_constant(in);
    parser_expect(in, ":");
    double last = read_whole_constant(in);
    parser_expect(in, ",");
    if (last < first)
        parser_fault(in, start, "the range from %.0f to %.0f is empty", first, last);
    const char *body = in->at;
    in->counters = &index;
    for (size_t k = 0; first + (double)k <= last && !in->fault_at; k++) {
        index.value = first + (double)k;
        in->at = body;
        read_comparison(in);
        if (k > 0)
            builder_binary(&in->into->built, code);
    }
    in->counters = index.outer;
}

static void read_call(parser *in, const char *start, const char *name)
{
    const size_t count = sizeof functions / sizeof *functions;
    const struct function *called = NULL;
    for (size_t i = 0; i < count; i++)
        called = strcmp(functions[i].name, name) == 0 ? &functions[i] : called;
    if (!called && in->fault_at)
        return;
    if (!called) {
        mo_hint hint = {.unknown = name};
        for (size_t i = 0; i < count; i++)
            if (functions[i].name[0])
                mo_hint_offer(&hint, functions[i].name);
        parser_fault(in, start, "there is no function '%s'", name);
        mo_hint_append(&hint, &in->fault);
        return;
    }
    if (called->code == OP_ADD || called->code == OP_MULTIPLY) {
        read_series(in, called->code);
    } else if (called->code < OP_PUSH) {
        read_comparison(in);
        builder_unary(&in->into->built, called->code);
    } else {
        read_comparison(in);
        parser_expect(in, ",");
        do {
            read_comparison(in);
            builder_binary(&in->into->built, called->code);
        } while (parser_accept(in, ","));
    }
    parser_expect(in, ")");
}

static void read_variable(parser *in, const char *start, const declaration *variable)
{
    double index = 1;
    if (variable->indexed) {
        parser_expect(in, "[");
        index = read_whole_constant(in);
        parser_expect(in, "]");
    }
    if (index < 1 || index > (double)variable->count)
        parser_fault(in, start, "%s[%.0f] is outside 1 to %zu", variable->name, index,
                     variable->count);
    if (in->fault_at)
        return;
    instruction push = {OP_PUSH, FROM_VARIABLE, (uint32_t)(variable->first + (size_t)index - 1), 0};
    if (variable->categories)
        parser_read_categorical(in, variable, push);
    else
        builder_add(&in->into->built, push);
}

static void read_name(parser *in)
{
    const char *start = in->at;
    const variables *known = &in->into->variables;
    word name = parser_take_word(in, name_length(start));
    const counter *index = in->counters;
    while (index && strcmp(index->name.text, name.text) != 0)
        index = index->outer;
    size_t k = 0;
    while (k < known->count && strcmp(known->declared[k].name, name.text) != 0)
        k++;

    if (!index && k == known->count && parser_accept(in, "(")) {
        read_call(in, start, name.text);
    } else if (index || strcmp(name.text, "pi") == 0) {
        builder_constant(&in->into->built, index ? index->value : MO_PI);
    } else if (k < known->count) {
        read_variable(in, start, &known->declared[k]);
    } else if (in->into->reads_table) {
        parser_read_column(in, start, name);
    } else if (!in->fault_at) {
        mo_hint hint = {.unknown = name.text};
        for (k = 0; k < known->count; k++)
            mo_hint_offer(&hint, known->declared[k].name);
        parser_fault(in, start, "'%s' is not a variable in bounds", name.text);
        mo_hint_append(&hint, &in->fault);
    }
}

static void read_power(parser *in)
{
    if (parser_accept(in, "(")) {
        read_comparison(in);
        parser_expect(in, ")");
    } else if (name_length(in->at) > 0) {
        read_name(in);
    } else if (strspn(in->at, "0123456789.") > 0) {
        parser_read_number(in);
    } else {
        parser_fault(in, in->at, "expected a number, a name or '('");
    }
    if (parser_accept(in, "^") || parser_accept(in, "**")) {
        read_signed(in);
        builder_binary(&in->into->built, OP_POWER);
    }
}

static void read_signed(parser *in)
{
    if (in->nesting++ > MOST_NESTING) /* the formula itself is not nested */
        parser_fault(in, parser_next(in), "this is nested more than %d deep", MOST_NESTING);
    if (++in->terms > MOST_TERMS)
        parser_fault(in, parser_next(in), "with its sums written out, it has over %d terms",
                     MOST_TERMS);
    if (parser_accept(in, "-")) {
        read_signed(in);
        builder_unary(&in->into->built, OP_NEGATE);
    } else if (parser_accept(in, "+")) {
        read_signed(in);
    } else if (!in->fault_at) {
        read_power(in);
    }
    in->nesting--;
}

/* Operands joined, from the left, by either of two operators. */
static void read_chain(parser *in, void (*read_operand)(parser *), const char *signs,
                       operation first, operation second)
{
    read_operand(in);
    while (!in->fault_at && *parser_next(in) && strchr(signs, *in->at)) {
        operation code = *in->at++ == signs[0] ? first : second;
        read_operand(in);
        builder_binary(&in->into->built, code);
    }
}

static void read_product(parser *in)
{
    read_chain(in, read_signed, "*/", OP_MULTIPLY, OP_DIVIDE);
}

static void read_sum(parser *in)
{
    read_chain(in, read_product, "+-", OP_ADD, OP_SUBTRACT);
}

/* OP_PUSH if there is none. */
static operation accept_relation(parser *in)
{
    static const struct function relations[] = {{"<=", OP_AT_MOST}, {">=", OP_AT_LEAST},
                                                {"==", OP_EQUAL},   {"<", OP_BELOW},
                                                {">", OP_ABOVE},    {"=", OP_EQUAL}};
    for (size_t i = 0; i < sizeof relations / sizeof *relations; i++)
        if (parser_accept(in, relations[i].name))
            return relations[i].code;
    return OP_PUSH;
}

static void read_comparison(parser *in)
{
    read_sum(in);
    operation relation = accept_relation(in);
    if (relation != OP_PUSH) {
        read_sum(in);
        builder_binary(&in->into->built, relation);
    }
}

bool formula_reads(const formula *read, size_t first_step, const declaration *variable)
{
    for (size_t i = first_step; i < read->built.length; i++) {
        instruction step = read->built.code[i];
        if (step.source == FROM_VARIABLE && step.index >= variable->first &&
            step.index < variable->first + variable->count)
            return true;
    }
    return false;
}

static bool reads_discrete_variable(const formula *read, size_t first_step)
{
    const declaration *all = read->variables.declared;
    for (const declaration *own = all; own < all + read->variables.count; own++)
        if ((own->categories || (own->kind & MO_VARIABLE_INTEGER)) &&
            formula_reads(read, first_step, own))
            return true;
    return false;
}

static void read_constraint(parser *in)
{
    formula *into = in->into;
    const char *start = parser_next(in);
    size_t first_step = into->built.length;
    read_sum(in);
    operation relation = accept_relation(in);
    if (relation == OP_PUSH)
        parser_fault(in, parser_next(in), "expected <=, >= or =");
    read_sum(in);
    if ((relation == OP_BELOW || relation == OP_ABOVE) && !into->strict &&
        reads_discrete_variable(into, first_step)) {
        into->strict = start;
        into->strict_length = (int)(in->at - start);
    }
    builder_binary(&into->built, OP_SUBTRACT);
    if (relation == OP_AT_LEAST || relation == OP_ABOVE)
        builder_unary(&into->built, OP_NEGATE);
    builder_add(&into->built,
                relation == OP_EQUAL
                    ? (instruction){.operation = OP_EQUALITY, .index = into->equalities++}
                    : (instruction){.operation = OP_INEQUALITY, .index = into->inequalities++});
}

int32_t formula_read(formula *into, const char *what, const char *text)
{
    parser in = {.into = into, .text = text, .at = text};
    read_sum(&in);
    return parser_conclude(&in, what, "an operator, such as * between two factors");
}

int32_t formula_read_constraints(formula *into, const char *what, const char *text)
{
    parser in = {.into = into, .text = text ? text : "", .at = text ? text : ""};
    while (*parser_next(&in)) {
        read_constraint(&in);
        if (!parser_accept(&in, ";"))
            break;
    }
    return parser_conclude(&in, what, "an operator, or ';' and another constraint");
}

int32_t formula_constant(const mo_host *host, const char *what, const char *text, double *value)
{
    formula read = {.host = host};
    int32_t failed = formula_read(&read, what, text);
    if (!failed)
        builder_take_constant(&read.built, value);
    formula_release(&read);
    return failed;
}

program *formula_finish(const formula *read, size_t rows, mo_shape *shape)
{
    size_t code_size = read->built.length * sizeof(instruction);
    size_t size = sizeof(program) + code_size + rows * read->column_count * sizeof(double);
    program *compiled = read->host->allocate(read->host, 1, size);
    if (!compiled)
        return NULL;
    *compiled =
        (program){read->built.length, read->inequalities, rows, read->column_count, NO_RESPONSE};
    memcpy(compiled->code, read->built.code, code_size);
    shape->data = compiled;
    shape->data_size = size;
    shape->scratch = builder_depth(&read->built);
    shape->inequalities = read->inequalities;
    shape->equalities = read->equalities;
    return compiled;
}

void formula_release(formula *read)
{
    free(read->built.code);
}
// NOLINTEND(misc-no-recursion)
