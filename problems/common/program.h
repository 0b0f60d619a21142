/* A compiled formula: code for a stack machine that runs a lane for each point. */
#ifndef MO_PROBLEMS_PROGRAM_H
#define MO_PROBLEMS_PROGRAM_H

#include <metaopt/lanes.h>

/* The operations, written once for the machine's lanes and for folding constants. Each is
 * X(code, its name as a function or "", what it makes of a and b). */
/* clang-format off */
#define EACH_UNARY(X)                                                                              \
    X(OP_NEGATE, "", -a)                     X(OP_SQUARE, "", a * a)                               \
    X(OP_SINPI, "", mo_sinpi(a))             X(OP_COSPI, "", mo_cospi(a))                          \
    X(OP_EXP, "exp", mo_exp(a))              X(OP_LOG, "log", mo_log(a))                           \
    X(OP_LOG10, "log10", mo_log10(a))        X(OP_SQRT, "sqrt", mo_sqrt(a))                        \
    X(OP_ABS, "abs", mo_abs(a))              X(OP_FLOOR, "floor", mo_floor(a))                     \
    X(OP_SIN, "sin", mo_sin(a))              X(OP_COS, "cos", mo_cos(a))                           \
    X(OP_TAN, "tan", mo_sin(a) / mo_cos(a))  X(OP_ASIN, "asin", mo_asin(a))                        \
    X(OP_ACOS, "acos", mo_acos(a))           X(OP_ATAN, "atan", mo_atan(a))                        \
    X(OP_TANH, "tanh", mo_tanh(a))

/* A NaN must fail its point, so min, max and the comparisons pass it on. */
#define UNLESS_NAN(x, result) mo_select((x) <= __builtin_inf(), result, x)
#define TRUTH(condition) UNLESS_NAN(a, UNLESS_NAN(b, mo_select(condition, one, 0.0)))
#define EACH_BINARY(X)                                                                             \
    X(OP_ADD, "", a + b)                     X(OP_SUBTRACT, "", a - b)                             \
    X(OP_MULTIPLY, "", a * b)                X(OP_DIVIDE, "", a / b)                               \
    X(OP_POWER, "", mo_pow(a, b))            X(OP_EQUAL, "", TRUTH(a == b))                        \
    X(OP_BELOW, "", TRUTH(a < b))            X(OP_AT_MOST, "", TRUTH(a <= b))                      \
    X(OP_ABOVE, "", TRUTH(a > b))            X(OP_AT_LEAST, "", TRUTH(a >= b))                     \
    X(OP_MIN, "min", UNLESS_NAN(a, mo_min(a, b)))                                                  \
    X(OP_MAX, "max", UNLESS_NAN(a, mo_max(a, b)))

#define OPERATION_CODE(code, name, result) code,
typedef enum operation {
    EACH_UNARY(OPERATION_CODE)
    OP_INEQUALITY, /* the top is the constraint numbered `index` among those of its kind */
    OP_EQUALITY,
    OP_PUSH,       /* this and those after it take an operand */
    EACH_BINARY(OPERATION_CODE)
} operation;
/* clang-format on */

typedef enum source { FROM_STACK, FROM_CONSTANT, FROM_VARIABLE, FROM_COLUMN } source;

typedef struct instruction {
    uint8_t operation, source;
    uint32_t index; /* of a variable, a column or a constraint */
    double constant;
} instruction;

#define NO_RESPONSE SIZE_MAX

/* One block, as a device needs it. The table's cells follow the code, a row at a time. */
typedef struct program {
    size_t length, inequalities;
    size_t rows, columns; /* without a table, 1 and 0 */
    size_t response;      /* the column whose squared differences from the formula are summed */
    instruction code[];
} program;

MO_INLINE const double *program_cells(const program *compiled)
{
    return (const double *)(compiled->code + compiled->length);
}

/* mo_plugin.evaluate for a lane-wise plugin whose data is a program. */
int32_t program_run(void *self, const mo_batch *batch);

#endif
