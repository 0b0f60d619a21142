/* Bounds, a formula and constraints, a line each: whatever compiles must also run. */
#include <stdarg.h>
#include <stdio.h>

#include "problems/common/formula.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_LOANS = 100 };

const char *const fuzz_seeds[] = {"x=-2:pi,v[3]=1:9:int,k=a|b,s=1|2\n-x^2*(k==b)+sum(i=1:2,min(v[i+"
                                  "1],s)/cos(2*pi*x))\nx>=1;v[1]=2",
                                  NULL};

static void *loans[MOST_LOANS];
static size_t loan_count;
static int complaints;

static void *allocate(const mo_host *host, size_t count, size_t item_size)
{
    (void)host;
    REQUIRE(loan_count < MOST_LOANS);
    return loans[loan_count++] = calloc(count + !count, item_size);
}

MO_PRINTF(2, 3) static int32_t fail(const mo_host *host, const char *format, ...)
{
    (void)host;
    va_list arguments;
    va_start(arguments, format);
    complaints += vsnprintf(NULL, 0, format, arguments) > 0;
    va_end(arguments);
    return 1;
}

static void run(const mo_host *host, const mo_shape *shape)
{
    const size_t tile = MO_TILE * sizeof(double);
    mo_batch batch = {.count = MO_TILE,
                      .dimension = shape->dimension,
                      .data = shape->data,
                      .coordinate_stride = MO_TILE,
                      .value_stride = MO_TILE};
    batch.x = allocate(host, shape->dimension, tile);
    batch.scratch = allocate(host, shape->scratch, tile);
    batch.values = allocate(host, 1 + shape->inequalities + shape->equalities, tile);
    REQUIRE(program_run(NULL, &batch) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const mo_host host = {.allocate = allocate, .fail = fail};
    char *text = strndup((const char *)data, size);
    char *rest = text;
    const char *bounds = strsep(&rest, "\n");
    const char *objective = strsep(&rest, "\n");
    formula read = {.host = &host};
    mo_shape shape = {0};
    complaints = 0;
    if (!bounds || variables_read(&host, bounds, &read.variables, &shape) ||
        formula_read(&read, "formula", objective ? objective : "") ||
        formula_read_constraints(&read, "constraints", rest) || !formula_finish(&read, 1, &shape))
        REQUIRE(complaints == 1);
    else
        run(&host, &shape);
    formula_release(&read);
    while (loan_count > 0)
        free(loans[--loan_count]);
    free(text);
    return 0;
}
