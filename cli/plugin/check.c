/* Each check runs in a child process, `metaopt plugin check PATH --only CHECK`, so that a crash or
 * a hang is a result like any other. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/plugin/algorithm-check.h"
#include "cli/plugin/plugin.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/number.h"

enum { EXIT_SKIPPED = 77, EXIT_PASSED = 78, DEVICE_POINTS = 16, MOST_LINES_SHOWN = 40 };
enum { USUAL_TIMEOUT = 10, LONGEST_TIMEOUT = 1000000 };

/* Tells a child to arm its alarm, and to exit with EXIT_PASSED, as a plugin may call exit(0). */
#define CHILD_MARK "METAOPT_CHECK_CHILD"

/* The library's checks lie between these two. */
static const mo_check loading = {"load", "loads, opens and has sound bounds", true};
static const mo_check on_device = {"device", "gives the same value on the device", false};

typedef const mo_check *check_list(size_t index);

static const mo_check *problem_check_at(size_t index)
{
    if (index == 0)
        return &loading;
    if (mo_check_at(index - 1))
        return mo_check_at(index - 1);
    return mo_check_at(index - 2) ? &on_device : NULL;
}

static mo_status one_point(mo_problem *problem, uint64_t seed, const char *device,
                           mo_result *result, mo_error *error)
{
    mo_solver *solver = NULL;
    mo_status status = mo_solver_create(problem, "random", seed, &solver, error);
    const char *const options[][2] = {{"evals", "1"}, {"device", device}};
    for (size_t i = 0; i < 2 && status == MO_OK; i++)
        status = mo_solver_set_option(solver, options[i][0], options[i][1], error);
    if (status == MO_OK)
        status = mo_solver_run(solver, error);
    if (solver)
        mo_solver_result(solver, result, NULL);
    mo_solver_destroy(solver);
    return result->failed_evaluations > 0 ? MO_OK : status;
}

static mo_status check_device(mo_problem *problem, const mo_environment *environment,
                              const char **skipped, mo_error *error)
{
    if (mo_device_count() == 0)
        *skipped = mo_offload_tag() ? "there is no device" : "this build has no offload";
    else if (mo_problem_shape(problem)->flags & MO_SHAPE_NOISY)
        *skipped = "a noisy objective runs on the host";
    for (uint64_t seed = 0; seed < DEVICE_POINTS && !*skipped; seed++) {
        mo_result host = {.size = sizeof host};
        mo_result device = {.size = sizeof device};
        environment->progress(environment->context, "checking", 0);
        mo_status status = one_point(problem, seed, "cpu", &host, error);
        if (status == MO_OK)
            status = one_point(problem, seed, "0", &device, error);
        if (status != MO_OK)
            return status;
        if (!device.device_module)
            *skipped = "it has no device module";
        else if (host.value != device.value && !(isnan(host.value) && isnan(device.value)))
            return MO_FAIL(error, MO_ERROR_OBJECTIVE,
                           "one point gave %s, and %s on the device; build both from one source, "
                           "with maths.h in place of libm",
                           mo_number_exact(host.value).text, mo_number_exact(device.value).text);
    }
    return MO_OK;
}

/* SIGALRM ends the process, unless the plugin comes back in time. */
static void rearm(void *seconds, const char *task, double fraction)
{
    (void)task, (void)fraction;
    alarm(*(const unsigned *)seconds);
}

static mo_status check_problem(const char *path, const cli_arguments *arguments, size_t index,
                               unsigned timeout, const char **skipped, mo_error *error)
{
    mo_environment environment = {
        .size = sizeof environment, .progress = rearm, .context = &timeout};
    mo_problem *problem = NULL;
    mo_status status = cli_open_problem_in(&environment, path, arguments, &problem, error);
    if (status == MO_OK && (cli_has(arguments, "set") || cli_has(arguments, "pop")))
        status = MO_FAIL(error, MO_ERROR_INPUT, "a problem takes -p, not -a or --pop");
    if (status == MO_OK && problem_check_at(index) == &on_device)
        status = check_device(problem, &environment, skipped, error);
    else if (status == MO_OK && index > 0)
        status = mo_problem_check(problem, index - 1, skipped, error);
    alarm(timeout);
    mo_problem_destroy(problem);
    return status;
}

static int check_here(const char *path, const cli_arguments *arguments, unsigned timeout)
{
    bool is_child = getenv(CHILD_MARK) != NULL;
    timeout = is_child ? timeout : 0;
    signal(SIGALRM, SIG_DFL);
    alarm(timeout);
    bool is_algorithm = mo_path_holds_algorithm(path);
    check_list *check_at = is_algorithm ? algorithm_check_at : problem_check_at;
    mo_error error;
    mo_hint hint = {.unknown = cli_value(arguments, "only")};
    size_t index = 0;
    for (; check_at(index) && strcmp(check_at(index)->name, hint.unknown) != 0; index++)
        mo_hint_offer(&hint, check_at(index)->name);
    if (!check_at(index)) {
        mo_error_format(&error, "--only: there is no check '%.100s'", hint.unknown);
        mo_hint_append(&hint, &error);
        return cli_conclude(MO_ERROR_INPUT, &error);
    }

    const char *skipped = NULL;
    mo_status status = MO_OK;
    if (!is_algorithm)
        status = check_problem(path, arguments, index, timeout, &skipped, &error);
    else if (cli_has(arguments, "param") || cli_has(arguments, "dim"))
        status = MO_FAIL(&error, MO_ERROR_INPUT, "an algorithm takes -a, not -p or --dim");
    else
        status = algorithm_check(&(examinee){path, arguments, timeout}, index, &skipped, &error);

    if (status != MO_OK || skipped)
        printf("\n%s\n", status != MO_OK ? error.message : skipped);
    if (status != MO_OK)
        return EXIT_FAILED;
    if (!is_child)
        return EXIT_FINISHED;
    return skipped ? EXIT_SKIPPED : EXIT_PASSED;
}

/* Waits for the child, whose output goes to `log`. Returns 0, or the number of an error. */
static int run_child(const char *path, const cli_arguments *arguments, const char *check, FILE *log,
                     int *wait_status)
{
    enum { FIXED_WORDS = 8 };
    const char **words =
        (const char **)calloc(2 * arguments->given_count + FIXED_WORDS, sizeof *words);
    char(*options)[32] = calloc(arguments->given_count + 1, sizeof *options);
    int failure = words && options ? 0 : ENOMEM;
    if (failure == 0) {
        const char *start[] = {"metaopt", "plugin", "check", "--only", check};
        memcpy((void *)words, (const void *)start, sizeof start);
        size_t count = sizeof start / sizeof *start;
        for (size_t i = 0; i < arguments->given_count; i++) {
            snprintf(options[i], sizeof *options, "--%s", arguments->given[i].option->name);
            words[count++] = options[i];
            words[count++] = arguments->given[i].value;
        }
        words[count++] = "--";
        words[count] = path;

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
        pid_t child = 0;
        failure =
            posix_spawn(&child, "/proc/self/exe", &actions, NULL, (char *const *)words, environ);
        posix_spawn_file_actions_destroy(&actions);
        if (failure == 0 && waitpid(child, wait_status, 0) < 0)
            failure = errno;
    }
    free((void *)words);
    free(options);
    return failure;
}

/* Leaves the last line that is not empty in `last`; prints the first few as comments if asked. */
static void read_log(FILE *log, bool show, mo_error *last)
{
    char line[sizeof last->message];
    int lines = 0;
    if (fseek(log, 0, SEEK_SET) != 0)
        return;
    while (fgets(line, sizeof line, log)) {
        line[strcspn(line, "\n")] = '\0';
        if (*line == '\0')
            continue;
        mo_error_format(last, "%s", line);
        if (show && ++lines <= MOST_LINES_SHOWN)
            printf("# %s\n", last->message);
    }
    if (lines > MOST_LINES_SHOWN)
        printf("# ...\n# %s\n", last->message);
}

typedef enum verdict { PASSED, FAILED, FATAL } verdict;

static verdict print_verdict(const mo_check *check, size_t index, int wait_status, FILE *log,
                             unsigned timeout)
{
    int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    bool passed = status == EXIT_PASSED || status == EXIT_SKIPPED;
    mo_error last = {""};
    printf("%s %zu - %s: %s", passed ? "ok" : "not ok", index + 1, check->name, check->promise);
    if (!passed)
        putchar('\n');
    read_log(log, !passed, &last);
    if (passed) {
        printf("%s%s\n", status == EXIT_SKIPPED ? " # SKIP " : "",
               status == EXIT_SKIPPED ? last.message : "");
        return PASSED;
    }
    if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGALRM)
        printf("# it hangs: a call took over %u s; if it is only slow, raise --timeout\n", timeout);
    else if (WIFSIGNALED(wait_status))
        printf("# it crashes (%s); debug it with --only %s\n", strsignal(WTERMSIG(wait_status)),
               check->name);
    else if (status != EXIT_FAILED || last.message[0] == '\0')
        printf("# it ended the process, with status %d\n", status);
    return check->is_basic ? FATAL : FAILED;
}

/* Even loading a plugin runs its code, so a child finds out which kind it is. */
static check_list *checks_for(const char *path, unsigned timeout)
{
    pid_t child = fork();
    if (child == 0) {
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        signal(SIGALRM, SIG_DFL);
        alarm(timeout);
        _exit(mo_path_holds_algorithm(path) ? EXIT_PASSED : EXIT_FAILED);
    }
    int status = 0;
    bool is_algorithm = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
                        WEXITSTATUS(status) == EXIT_PASSED;
    return is_algorithm ? algorithm_check_at : problem_check_at;
}

/* One that is not there is bad usage, and no fault of a plugin's. A variant may follow it. */
static mo_status require_file(const char *path, mo_error *error)
{
    const char *name = strrchr(path, '/'), *variant = name ? strrchr(name, ':') : NULL;
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", (int)(variant ? variant - path : PATH_MAX - 1), path);
    mo_problem *none = NULL;
    if (!name)
        return cli_problem_is_listed(path) ? MO_OK : mo_problem_load(path, &none, error);
    if (access(path, R_OK) == 0 || access(file, R_OK) == 0)
        return MO_OK;
    return MO_FAIL(error, MO_ERROR_INPUT, "cannot read '%s': %s", file, strerror(errno));
}

static int check_in_children(const char *path, const cli_arguments *arguments, unsigned timeout)
{
    mo_error error;
    if (require_file(path, &error) != MO_OK)
        return cli_conclude(MO_ERROR_INPUT, &error);
    signal(SIGCHLD, SIG_DFL);
    check_list *check_at = checks_for(path, timeout);
    static char mark[] = CHILD_MARK "=1";
    if (putenv(mark) != 0)
        return cli_conclude(MO_OUT_OF_MEMORY(&error), &error);
    size_t count = 0;
    while (check_at(count))
        count++;
    printf("1..%zu\n", count);
    verdict worst = PASSED;
    for (size_t index = 0; index < count; index++) {
        if (worst == FATAL) {
            printf("ok %zu - %s: %s # SKIP mend the fault above first\n", index + 1,
                   check_at(index)->name, check_at(index)->promise);
            continue;
        }
        fflush(stdout);
        int wait_status = 0;
        FILE *log = tmpfile();
        int failure =
            log ? run_child(path, arguments, check_at(index)->name, log, &wait_status) : errno;
        verdict found = log && failure == 0
                            ? print_verdict(check_at(index), index, wait_status, log, timeout)
                            : FATAL;
        worst = found > worst ? found : worst;
        if (log)
            fclose(log);
        if (failure != 0) {
            printf("Bail out! cannot start a check: %s\n", strerror(failure));
            break;
        }
    }
    return worst == PASSED ? EXIT_FINISHED : EXIT_FAILED;
}

static int perform(const cli_arguments *arguments)
{
    const char *path = arguments->operands[0];
    mo_error error;
    double timeout = USUAL_TIMEOUT;
    const char *asked = cli_value(arguments, "timeout");
    if (asked && (!mo_number_parse(asked, &timeout) || timeout <= 0 || timeout > LONGEST_TIMEOUT))
        return cli_conclude(
            MO_FAIL(&error, MO_ERROR_INPUT,
                    "--timeout must be above 0 and at most %d seconds, not '%.100s'",
                    LONGEST_TIMEOUT, asked),
            &error);
    unsigned seconds = (unsigned)ceil(timeout);
    return cli_has(arguments, "only") ? check_here(path, arguments, seconds)
                                      : check_in_children(path, arguments, seconds);
}

static const cli_option options[] = {
    CLI_PROBLEM_OPTIONS,
    CLI_ALGORITHM_OPTIONS,
    {"timeout", 0, "SECONDS", "how long a call may take before it counts as a hang (default: 10)"},
    {"only", 0, "CHECK", "run just that check, in this process, as a debugger needs"},
    {0},
};

const cli_command plugin_check_command = {
    .name = "plugin check",
    .operands = "PATH",
    .summary = "Test a problem or an algorithm against its promises",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "It prints TAP. Exit status: 0 all pass, 1 a check fails, 2 bad usage.\n\n"
             "Example: metaopt plugin check mine/mine.so",
    .run = perform,
};
