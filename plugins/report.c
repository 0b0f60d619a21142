/* Asks a plugin for its account of a point. */
#include <string.h>

#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/space.h"
#include "plugins/problem.h"

typedef struct request {
    mo_report report; /* first, so that `fail` finds the rest */
    const char *name;
    mo_status status;
    mo_error *error;
} request;

MO_PRINTF(2, 3) static void note_failure(const mo_report *report, const char *format, ...)
{
    request *asked = (request *)report;
    if (asked->status != MO_OK)
        return;
    asked->status = MO_ERROR_OBJECTIVE;
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(asked->error, format, arguments);
    va_end(arguments);
    mo_error_prepend(asked->error, "the report of %s is incomplete: ", asked->name);
}

static void skip_number(const mo_report *report, const char *key, double value)
{
    (void)report, (void)key, (void)value;
}

static void skip_whole(const mo_report *report, const char *key, int64_t value)
{
    (void)report, (void)key, (void)value;
}

static void skip_truth(const mo_report *report, const char *key, int value)
{
    (void)report, (void)key, (void)value;
}

static void skip_text(const mo_report *report, const char *key, const char *value)
{
    (void)report, (void)key, (void)value;
}

static void skip_begin(const mo_report *report, const char *key)
{
    (void)report, (void)key;
}

static void skip_end(const mo_report *report)
{
    (void)report;
}

/* A plugin calls these without a test. */
static void complete(mo_report *report)
{
    report->size = sizeof *report;
    report->number = report->number ? report->number : skip_number;
    report->whole = report->whole ? report->whole : skip_whole;
    report->truth = report->truth ? report->truth : skip_truth;
    report->text = report->text ? report->text : skip_text;
    report->begin = report->begin ? report->begin : skip_begin;
    report->begin_list = report->begin_list ? report->begin_list : skip_begin;
    report->end = report->end ? report->end : skip_end;
    report->fail = note_failure;
}

mo_status mo_problem_report(const mo_problem *problem, const double *x, const mo_report *report,
                            mo_error *error)
{
    if (!mo_problem_shape(problem))
        return MO_FAIL(error, MO_ERROR_ORDER, "open the problem before asking for its report");
    if (!MO_HAS(report, host_context))
        return MO_FAIL(error, MO_ERROR_INPUT, "set the report's size to sizeof(mo_report)");
    mo_status status = mo_space_check_indices(mo_problem_shape(problem), x, error);
    if (status != MO_OK)
        return status;
    const mo_report_extension *extension =
        problem->plugin.extension ? problem->plugin.extension(problem->self, MO_EXTENSION_REPORT)
                                  : NULL;
    request asked = {.name = problem->plugin.name, .error = error};
    memcpy(&asked.report, report, mo_smaller(report->size, sizeof *report));
    complete(&asked.report);
    if (extension && MO_HAS(extension, write) && extension->write)
        extension->write(problem->self, x, &asked.report);
    return asked.status;
}
