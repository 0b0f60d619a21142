/* The expr plugin: the objective and its constraints are formulas. */

#include "problems/common/formula.h"

static const mo_parameter parameters[] = {
    {"formula", MO_TYPE_TEXT, 0, NULL, 0, 0, NULL, "the objective, such as (x-1)^2 + y^2"},
    BOUNDS_PARAMETER,
    {"subject-to", MO_TYPE_TEXT, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL,
     "constraints with <=, >= or =, separated by ;"},
    {0},
};

static int32_t open_expr(const mo_host *host, mo_shape *shape, void **self)
{
    formula read = {.host = host};
    mo_shape *kept = host->allocate(host, 1, sizeof *kept);
    bool failed = !kept ||
                  variables_read(host, host->text(host, "bounds"), &read.variables, shape) ||
                  formula_read(&read, "formula", host->text(host, "formula")) ||
                  formula_read_constraints(&read, "subject-to", host->text(host, "subject-to")) ||
                  !formula_finish(&read, 1, shape);
    if (!failed && read.strict)
        host->message(host, MO_MESSAGE_WARNING,
                      "subject-to: '%.*s' also holds where its sides are equal, since < and > mean "
                      "<= and >=; to leave that out, move the limit, as in n>=4 for n>3",
                      read.strict_length < 200 ? read.strict_length : 200, read.strict);
    formula_release(&read);
    if (!failed)
        *kept = *shape;
    *self = kept;
    return failed;
}

static void write_report(void *shape, const double *x, const mo_report *report)
{
    variables_report(shape, x, report);
}

MO_REPORTS(extension, write_report)

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE | MO_PLUGIN_LANEWISE, .name = "expr", .revision = 1,
          .summary = "a formula that you type, with constraints if you like",
          .description =
              "It may use + - * / ^, pi, exp, log, log10, sqrt, abs, floor, min, max, sin,\n"
              "cos, tan, asin, acos, atan, tanh, sum(i=1:30, v[i]^2) and prod. A comparison\n"
              "in brackets, such as (x > 0) or (kind == a), is 1 or 0.",
          .example = "-p formula='(x-1)^2 + n*y^2' -p bounds='x=-2:2,y=-2:2,n=1:9:int' "
                     "-p subject-to='x+y>=2'",
          .parameters = parameters, .open = open_expr, .evaluate = program_run,
          .extension = extension);
