/* The services that a plugin gets through mo_host. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/base/error.h"
#include "core/base/system.h"
#include "core/base/table.h"
#include "plugins/problem.h"

static mo_problem *problem_of(const mo_host *host)
{
    return host->host_context;
}

static double number(const mo_host *host, const char *parameter)
{
    return mo_settings_number(problem_of(host)->settings, parameter);
}

static const char *text(const mo_host *host, const char *parameter)
{
    return mo_settings_text(problem_of(host)->settings, parameter);
}

MO_PRINTF(2, 3) static int32_t fail(const mo_host *host, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(&problem_of(host)->complaint, format, arguments);
    va_end(arguments);
    problem_of(host)->refusal = MO_ERROR_INPUT;
    return 1;
}

MO_PRINTF(3, 4) static void message(const mo_host *host, uint32_t level, const char *format, ...)
{
    const mo_environment *environment = &problem_of(host)->environment;
    if (!environment->message)
        return;
    mo_error line;
    va_list arguments;
    va_start(arguments, format);
    mo_error_vformat(&line, format, arguments);
    va_end(arguments);
    environment->message(environment->context, level, line.message);
}

static void progress(const mo_host *host, const char *task, double fraction)
{
    const mo_environment *environment = &problem_of(host)->environment;
    if (environment->progress)
        environment->progress(environment->context, task, fraction);
}

static void *adopt(mo_problem *problem, void *memory)
{
    memory = mo_problem_adopt(problem, memory);
    if (!memory)
        problem->refusal = MO_OUT_OF_MEMORY(&problem->complaint);
    return memory;
}

static void *allocate(const mo_host *host, size_t count, size_t item_size)
{
    bool fits = mo_fits_in_memory((double)count * (double)item_size);
    return adopt(problem_of(host), fits ? calloc(1, count * item_size + 1) : NULL);
}

static const double *read_table(const mo_host *host, const char *path, const char *const *columns,
                                size_t count, size_t *rows)
{
    mo_problem *problem = problem_of(host);
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file) {
        fail(host, "cannot read '%s': %s", path ? path : "", strerror(path ? errno : ENOENT));
        return NULL;
    }
    mo_table table;
    mo_status status = mo_table_read(file, path, columns, count, &table, &problem->complaint);
    fclose(file);
    if (status != MO_OK) {
        problem->refusal = status;
        return NULL;
    }
    if (*table.doubt.message)
        host->message(host, MO_MESSAGE_WARNING, "%s", table.doubt.message);
    *rows = table.rows;
    return adopt(problem, table.cells);
}

static void parallel_for(const mo_host *host, size_t count, void (*body)(void *context, size_t i),
                         void *context)
{
    uint32_t asked = problem_of(host)->environment.threads;
    int threads = asked ? (int)asked : mo_threads_available();
#pragma omp parallel for schedule(guided) num_threads(threads) if (threads > 1 && count > 1)
    for (size_t i = 0; i < count; i++)
        body(context, i);
}

static int32_t uses_file(const mo_host *host, const char *path)
{
    if (!path) /* an optional parameter that is absent */
        return 0;
    return !mo_problem_add_input(problem_of(host), NULL, path) && !adopt(problem_of(host), NULL);
}

mo_host mo_host_for(mo_problem *problem)
{
    ptrdiff_t variant = problem->variant ? problem->variant - problem->plugin.variants : 0;
    return (mo_host){.size = sizeof(mo_host),
                     .variant = (uint32_t)variant,
                     .number = number,
                     .text = text,
                     .fail = fail,
                     .message = message,
                     .progress = progress,
                     .allocate = allocate,
                     .read_table = read_table,
                     .parallel_for = parallel_for,
                     .host_context = problem,
                     .uses_file = uses_file};
}
