#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/mpi/spread.h"
#include "campaign/work/worker.h"
#include "cli/cli.h"
#include "core/base/error.h"
#include "core/base/names.h"

static const cli_command *const commands[] = {
    &run_command,    &resume_command,   &eval_command,       &list_command, &describe_command,
    &plugin_command, &campaign_command, &controller_command, NULL};

static void print_commands(FILE *file, const cli_command *const *listed)
{
    for (; *listed; listed++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%s %s", (*listed)->name, (*listed)->operands);
        fprintf(file, "  %-36s %s\n", spelling, (*listed)->summary);
    }
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static void print_overview(FILE *file)
{
    fputs("metaopt minimises a black-box objective with population metaheuristics.\n\n"
          "usage: metaopt COMMAND [options]\n\n",
          file);
    print_commands(file, commands);
    fputs("  --help | --version                   Every command has --help too\n\n"
          "Try: metaopt run auto bench:ackley --dim 30\n",
          file);
}

static pid_t evaluating_process;

/* Else a plugin's exit(0), or Fortran's STOP, would pass for a run that finished. */
static void refuse_exit(void)
{
    if (evaluating_process != getpid())
        return;
    fflush(NULL);
    fputs("metaopt: a plugin or a library ended the process; with --isolate, a plugin that does so "
          "fails only that point\n",
          stderr);
    _exit(EXIT_FAILED);
}

static int perform(const cli_command *command, int count, char **words)
{
    mo_error error;
    cli_arguments arguments;
    int exit_status = cli_conclude(cli_parse(command, count, words, &arguments, &error), &error);
    if (exit_status == EXIT_FINISHED && arguments.wants_help) {
        cli_print_help(command);
    } else if (exit_status == EXIT_FINISHED) {
        if (cli_has(&arguments, "json"))
            cli_reserve_output();
        if (cli_option_named(command, "isolate") && atexit(refuse_exit) == 0)
            evaluating_process = getpid();
        exit_status = command->run(&arguments);
        evaluating_process = 0;
    }
    cli_release(&arguments);
    return exit_status;
}

static int perform_action(const cli_command *command, int count, char **words)
{
    if (count == 0 || asks_for_help(words[0])) {
        FILE *file = count == 0 ? stderr : stdout;
        fprintf(file, "usage: metaopt %s ACTION [options]\n\n%s. Each action has --help too.\n\n",
                command->name, command->summary);
        print_commands(file, command->actions);
        fprintf(file, "\n%s\n", command->notes);
        return count == 0 ? EXIT_BAD_INPUT : EXIT_FINISHED;
    }
    mo_hint hint = {.unknown = words[0]};
    for (const cli_command *const *action = command->actions; *action; action++) {
        const char *name = (*action)->name + strlen(command->name) + 1;
        if (strcmp(words[0], name) == 0)
            return perform(*action, count - 1, words + 1);
        mo_hint_offer(&hint, name);
    }
    mo_error error;
    mo_error_format(&error, "%s has no action '%.100s'", command->name, words[0]);
    mo_hint_append(&hint, &error);
    return cli_conclude(MO_ERROR_INPUT, &error);
}

static int dispatch(int count, char **words)
{
    if (count == 0) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *name = words[0];
    if (asks_for_help(name)) {
        print_overview(stdout);
        return EXIT_FINISHED;
    }
    if (strcmp(name, "--version") == 0) {
        printf("metaopt %s\n", mo_version());
        return EXIT_FINISHED;
    }
    if (count == 2 && strcmp(name, WORKER_ARGUMENT) == 0)
        return worker_serve(words[1]);
    mo_hint hint = {.unknown = name};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return ((*command)->actions ? perform_action : perform)(*command, count - 1, words + 1);
        mo_hint_offer(&hint, (*command)->name);
    }
    mo_hint_offer(&hint, "--help");
    mo_hint_offer(&hint, "--version");
    mo_error error;
    mo_error_format(&error, "unknown command '%.100s'", name);
    mo_hint_append(&hint, &error);
    return cli_conclude(MO_ERROR_INPUT, &error);
}

/* Jansson passes over some of its own failures, and JSON that lacks a member looks whole. So the
 * command ends instead. Files being written have no name yet, and a database rolls back. */
static void *allocate_for_json(size_t size)
{
    void *block = malloc(size);
    if (block)
        return block;
    fputs("metaopt: out of memory\n", stderr);
    quick_exit(EXIT_FAILED);
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_for_json, free);
    signal(SIGXFSZ, SIG_IGN); /* a limit on files' size is then an error like a full disk */
    /* Before the arguments are read, so that under mpirun only one rank complains of them. */
    bool searches = argc > 1 && (strcmp(argv[1], run_command.name) == 0 ||
                                 strcmp(argv[1], resume_command.name) == 0);
    bool has_served = false;
    mo_error error;
    int exit_status = cli_conclude(searches ? spread_begin(&has_served, &error) : MO_OK, &error);
    if (exit_status == EXIT_FINISHED && !has_served)
        exit_status = cli_flush(dispatch(argc - 1, argv + 1));
    spread_end();
    return exit_status;
}
