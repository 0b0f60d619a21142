#include "problems/common/program.h"

#define CASE(code, name, result)                                                                   \
    case code:                                                                                     \
        a = result;                                                                                \
        break;

/* The top of the stack is `a`, and the rest is in the scratch space. */
MO_LANEWISE(run, {
    const program *compiled = data;
    const instruction *end = compiled->code + compiled->length;
    const mo_real zero = {0};
    const mo_real one = zero + 1.0;
    mo_real squares = zero;
    mo_real a = zero;
    for (size_t row = 0; row < compiled->rows; row++) {
        const double *cells = program_cells(compiled) + row * compiled->columns;
        size_t depth = 0;
        for (const instruction *step = compiled->code; step < end; step++) {
            mo_real b = a;
            if (step->source == FROM_CONSTANT)
                b = step->constant - zero;
            else if (step->source == FROM_VARIABLE)
                b = MO_X(step->index);
            else if (step->source == FROM_COLUMN)
                b = cells[step->index] - zero;
            else if (step->operation > OP_PUSH)
                a = MO_SCRATCH(--depth);
            switch ((operation)step->operation) {
                EACH_UNARY(CASE)
                EACH_BINARY(CASE)
            case OP_PUSH:
                MO_SET_SCRATCH(depth++, a);
                a = b;
                break;
            case OP_INEQUALITY:
            case OP_EQUALITY:
                MO_SET_CONSTRAINT(
                    step->index + (step->operation == OP_EQUALITY) * compiled->inequalities, a);
                a = MO_SCRATCH(--depth);
                break;
            }
        }
        if (compiled->response != NO_RESPONSE)
            squares += (a - cells[compiled->response]) * (a - cells[compiled->response]);
    }
    return compiled->response == NO_RESPONSE ? a : squares;
})

int32_t program_run(void *self, const mo_batch *batch)
{
    return run(self, batch);
}
