#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "cli/terminal.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/number.h"
#include "core/base/settings.h"

#define DEFAULT_TIMEOUT_SECONDS 60.0

enum { JSON_FORMAT = 1 }; /* see docs/compatibility.md */

typedef mo_status cli_setter(void *target, const char *key, const char *value, mo_error *error);

static FILE *reserved_output;

void cli_reserve_output(void)
{
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    reserved_output = copy < 0 ? NULL : fdopen(copy, "w");
    if (reserved_output) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        setvbuf(stdout, NULL, _IOLBF, 0);
    } else if (copy >= 0) {
        close(copy);
    }
}

FILE *cli_output(void)
{
    return reserved_output ? reserved_output : stdout;
}

int cli_conclude(mo_status status, const mo_error *error)
{
    if (status == MO_OK)
        return EXIT_FINISHED;
    fflush(cli_output());
    fprintf(stderr, "metaopt: %s\n", error->message);
    return status == MO_ERROR_INPUT || status == MO_ERROR_MEMORY ? EXIT_BAD_INPUT : EXIT_FAILED;
}

int cli_flush(int exit_status)
{
    if (fflush(cli_output()) == 0 && !ferror(cli_output()))
        return exit_status;
    fprintf(stderr, "metaopt: cannot write to standard output: %s\n",
            strerror(errno ? errno : EIO));
    return exit_status == EXIT_FINISHED ? EXIT_FAILED : exit_status;
}

mo_status cli_write_json(FILE *file, json_t *object, mo_error *error)
{
    json_t *whole = json_pack("{si ss}", "format", JSON_FORMAT, "version", mo_version());
    if (json_object_update_new(whole, object) == 0)
        return mo_json_write(file, whole, error);
    json_decref(whole);
    return MO_OUT_OF_MEMORY(error);
}

mo_status cli_print_json(json_t *object, mo_error *error)
{
    return cli_write_json(cli_output(), object, error);
}

mo_status cli_read_count(const cli_arguments *arguments, const char *option, double least,
                         double most, uint64_t *number, mo_error *error)
{
    const char *text = cli_value(arguments, option);
    double read = 0;
    if (!text)
        return MO_OK;
    if (mo_count_check_spelling(option, text, strlen(text), error) != MO_OK)
        return MO_ERROR_INPUT;
    if (!mo_number_parse(text, &read) || read != floor(read) || read < least || read > most)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "--%s must be a whole number from %.0f to %.0f, not '%.100s'", option, least,
                       most, text);
    *number = (uint64_t)read;
    return MO_OK;
}

void cli_note_titles(const mo_points *points)
{
    if (points->count == 1 && points->title_line)
        fprintf(stderr,
                "metaopt: note: %s: the points start at line %zu, after a title or header\n",
                points->lines.name, points->lines.number);
}

mo_status cli_require(const cli_arguments *arguments, const char *option, const char *what,
                      const char **value, mo_error *error)
{
    *value = cli_value(arguments, option);
    return *value && **value ? MO_OK
                             : MO_FAIL(error, MO_ERROR_INPUT, "give --%s, %s", option, what);
}

mo_status cli_read_seed(const cli_arguments *arguments, uint64_t *seed, mo_error *error)
{
    uint32_t drawn = 0; /* short enough to copy by hand */
    if (getrandom(&drawn, sizeof drawn, GRND_NONBLOCK) != sizeof drawn)
        drawn = (uint32_t)time(NULL) ^ (uint32_t)getpid() << 16;
    *seed = drawn;
    return cli_read_count(arguments, "seed", 0, MO_INTEGER_MOST, seed, error);
}

/* A second value takes the place of the first, where a user may have meant to add to it. */
static void warn_if_replaced(const cli_arguments *arguments, const cli_given *given,
                             const char *key)
{
    size_t length = strlen(key);
    for (const cli_given *later = given + 1; later < arguments->given + arguments->given_count;
         later++) {
        if (later->option != given->option || strcspn(later->value, "=") != length)
            continue;
        char *other = strndup(later->value, length);
        bool is_replaced = other && mo_names_match(key, other) &&
                           strcmp(given->value + length, later->value + length) != 0;
        free(other);
        if (is_replaced) {
            fprintf(stderr, "metaopt: warning: -%c %.100s is replaced by the later %.100s\n",
                    given->option->letter, given->value, later->value);
            return;
        }
    }
}

static mo_status apply_pair(const cli_arguments *arguments, const cli_given *given, cli_setter *set,
                            void *target, mo_error *error)
{
    const char *equals = strchr(given->value, '=');
    if (!equals || equals == given->value)
        return MO_FAIL(error, MO_ERROR_INPUT, "-%c takes KEY=VALUE, not '%.100s'",
                       given->option->letter, given->value);
    char *key = strndup(given->value, (size_t)(equals - given->value));
    mo_status status = key ? set(target, key, equals + 1, error) : MO_OUT_OF_MEMORY(error);
    if (status == MO_OK)
        warn_if_replaced(arguments, given, key);
    free(key);
    return status;
}

/* Calls `set` for each K=V of the option `pairs`, and with `key` for the option `shorthand`. */
static mo_status apply_pairs(const cli_arguments *arguments, const char *pairs,
                             const char *shorthand, const char *key, cli_setter *set, void *target,
                             mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t i = 0; i < arguments->given_count && status == MO_OK; i++) {
        const cli_given *given = &arguments->given[i];
        if (strcmp(given->option->name, pairs) == 0) {
            status = apply_pair(arguments, given, set, target, error);
        } else if (strcmp(given->option->name, shorthand) == 0) {
            status = set(target, key, given->value, error);
            if (status != MO_OK)
                mo_error_prepend(error, "--%s: ", shorthand);
        }
    }
    return status;
}

static mo_status set_setting(void *solver, const char *key, const char *value, mo_error *error)
{
    return mo_solver_set(solver, key, value, error);
}

mo_status cli_set_algorithm(const cli_arguments *arguments, mo_solver *solver, mo_error *error)
{
    return apply_pairs(arguments, "set", "pop", "population", set_setting, solver, error);
}

static mo_status set_parameter(void *problem, const char *key, const char *value, mo_error *error)
{
    return mo_problem_set(problem, key, value, error);
}

static void show_message(void *context, uint32_t level, const char *text)
{
    (void)context;
    terminal_clear_status();
    fprintf(stderr, "metaopt: %s: %s\n", level == MO_MESSAGE_WARNING ? "warning" : "note", text);
}

static void show_progress(void *context, const char *task, double fraction)
{
    (void)context;
    terminal_show_status(fraction, task);
}

static mo_status read_timeout(const cli_arguments *arguments, double *seconds, mo_error *error)
{
    *seconds = DEFAULT_TIMEOUT_SECONDS;
    if (!cli_has(arguments, "timeout"))
        return MO_OK;
    if (!cli_has(arguments, "isolate"))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "--timeout needs --isolate; a program's limit is -p timeout=SECONDS, and "
                       "the whole run's is --time");
    const char *text = cli_value(arguments, "timeout");
    if (!mo_number_parse(text, seconds) || *seconds <= 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "--timeout must be a number of seconds above 0, not '%.100s'", text);
    return MO_OK;
}

mo_status cli_open_problem(const char *name, const cli_arguments *arguments, mo_problem **problem,
                           mo_error *error)
{
    mo_environment environment = {.size = sizeof environment, .message = show_message};
    if (!cli_has(arguments, "quiet"))
        environment.progress = show_progress;
    double threads = 0;
    if (cli_has(arguments, "threads") && mo_number_parse(cli_value(arguments, "threads"), &threads))
        environment.threads = threads >= 1 && threads <= MO_THREADS_MOST ? (uint32_t)threads : 1;

    /* If our parent left it ignored, workers' exit statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);
    *problem = NULL;
    double timeout = 0;
    mo_status status = read_timeout(arguments, &timeout, error);
    if (status == MO_OK)
        status = cli_open_problem_in(&environment, name, arguments, problem, error);
    if (status == MO_OK && cli_has(arguments, "isolate"))
        status = mo_problem_isolate(*problem, timeout, error);
    terminal_clear_status();
    return status;
}

mo_status cli_open_problem_in(const mo_environment *environment, const char *name,
                              const cli_arguments *arguments, mo_problem **problem, mo_error *error)
{
    mo_status status = mo_problem_load(name, problem, error);
    if (status == MO_OK)
        status = apply_pairs(arguments, "param", "dim", "dim", set_parameter, *problem, error);
    return status == MO_OK ? mo_problem_open(*problem, environment, error) : status;
}

typedef struct sought_name {
    char name[NAME_MAX + 1];
    bool is_found;
} sought_name;

static void look_for(void *context, const char *name)
{
    sought_name *sought = context;
    sought->is_found |= mo_names_match(name, sought->name);
}

bool cli_problem_is_listed(const char *name)
{
    sought_name sought = {0};
    snprintf(sought.name, sizeof sought.name, "%.*s", (int)strcspn(name, ":"), name);
    mo_problem_list(look_for, &sought, NULL);
    return sought.is_found;
}
