#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/inputs.h"
#include "cli/paths.h"
#include "cli/run/run.h"
#include "core/base/error.h"

typedef struct resumption {
    run run;
    const char *path;
    mo_checkpoint *checkpoint;
    json_t *saved_inputs;
    cli_arguments arguments; /* the saved ones, and then those typed now */
    size_t saved_count;
    json_t *paths; /* owns those that were made absolute */
} resumption;

static mo_status lacks_notes(const resumption *self, mo_error *error)
{
    return MO_FAIL(error, MO_ERROR_INPUT,
                   "'%s' does not name its problem: a program saved it through the library, and "
                   "can go on with mo_solver_resume",
                   self->path);
}

static mo_note text_note(const resumption *self, const char *name)
{
    mo_note note = mo_checkpoint_note(self->checkpoint, name);
    bool ends = note.size > 0 && ((const char *)note.bytes)[note.size - 1] == '\0';
    return ends ? note : (mo_note){name, NULL, 0};
}

static mo_status gather_arguments(resumption *self, const cli_arguments *typed, mo_error *error)
{
    mo_note note = text_note(self, NOTE_ARGUMENTS);
    const char *text = note.bytes;
    if (!text)
        return lacks_notes(self, error);
    cli_given *given = calloc(note.size / 2 + typed->given_count + 1, sizeof *given);
    if (!given)
        return MO_OUT_OF_MEMORY(error);
    self->arguments = (cli_arguments){.given = given};
    self->run.outcome.problem_name = text;
    const char *end = text + note.size;
    for (text += strlen(text) + 1; text < end; text += strlen(text) + 1) {
        const cli_option *option = cli_option_named(&run_command, text);
        text += strlen(text) + 1;
        if (!option || text == end)
            return lacks_notes(self, error);
        given[self->saved_count++] = (cli_given){option, option->value ? text : NULL};
    }
    memcpy(given + self->saved_count, typed->given, typed->given_count * sizeof *given);
    self->arguments.given_count = self->saved_count + typed->given_count;
    return MO_OK;
}

typedef struct evidence {
    bool some_here, some_missing;
} evidence;

static void look_for(const char *path, evidence *seen)
{
    if (path && *path != '/')
        *(access(path, F_OK) == 0 ? &seen->some_here : &seen->some_missing) = true;
}

/* Whether the current folder is the run's own, moved or copied. */
static bool is_at_home(const resumption *self)
{
    const char *saved_as = text_note(self, NOTE_PATH).bytes;
    evidence seen = {saved_as && *saved_as != '/' && paths_are_one(saved_as, self->path), false};
    if (strchr(self->run.outcome.problem_name, '/'))
        look_for(mo_json_member_text(json_object_get(self->saved_inputs, "plugin"), "path"), &seen);
    if (strchr(mo_checkpoint_algorithm(self->checkpoint), '/'))
        look_for(mo_checkpoint_algorithm(self->checkpoint), &seen);
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(self->saved_inputs, "files"), name, entry)
        look_for(mo_json_member_text(entry, "path"), &seen);
    cli_arguments saved = {.given = self->arguments.given, .given_count = self->saved_count};
    look_for(cli_value(&saved, "log"), &seen);
    return seen.some_here && !seen.some_missing;
}

static bool make_absolute(resumption *self, const char *here, const char **path)
{
    char *whole = NULL;
    if (**path == '/')
        return true;
    if (asprintf(&whole, "%s/%s", here, *path) < 0)
        return false;
    json_t *kept = json_string_nocheck(whole);
    free(whole);
    *path = json_string_value(kept);
    return json_array_append_new(self->paths, kept) == 0;
}

static mo_status return_to_folder(resumption *self, mo_error *error)
{
    const char *folder = text_note(self, NOTE_FOLDER).bytes;
    char here[PATH_MAX];
    bool moves = getcwd(here, sizeof here) && folder && strcmp(here, folder) != 0 &&
                 !is_at_home(self) && chdir(folder) == 0;
    bool made = !moves || make_absolute(self, here, &self->path);
    for (size_t i = self->saved_count; moves && made && i < self->arguments.given_count; i++) {
        cli_given *given = &self->arguments.given[i];
        const char *takes = given->option->value;
        if (takes && (strcmp(takes, "FILE") == 0 || strcmp(takes, "DIR") == 0))
            made = make_absolute(self, here, &given->value);
    }
    if (moves && made)
        fprintf(stderr, "metaopt: note: going on in %s, where the run began\n", folder);
    return made ? MO_OK : MO_OUT_OF_MEMORY(error);
}

static mo_status check_inputs(resumption *self, mo_error *error)
{
    run_outcome *outcome = &self->run.outcome;
    const mo_algorithm_info *algorithm = NULL;
    mo_status status =
        mo_algorithm_find(mo_checkpoint_algorithm(self->checkpoint), &algorithm, error);
    if (status != MO_OK)
        return status;
    outcome->inputs = inputs_with_algorithm(inputs_of_problem(self->run.problem, NULL), algorithm);
    json_t *start = json_object_get(self->saved_inputs, "start");
    json_t *policy = json_object_get(self->saved_inputs, "policy");
    if (!outcome->inputs || (start && json_object_set(outcome->inputs, "start", start) != 0) ||
        (policy && json_object_set(outcome->inputs, "policy", policy) != 0))
        return MO_OUT_OF_MEMORY(error);
    outcome->start = start ? mo_json_member_text(start, "path") : NULL;
    /* A file that has appeared since the start is the objective's own output. */
    const char *name = NULL;
    json_t *entry = NULL;
    void *next = NULL;
    json_t *files = json_object_get(outcome->inputs, "files");
    json_object_foreach_safe (files, next, name, entry)
        if (!json_object_get(json_object_get(self->saved_inputs, "files"), name))
            json_object_del(files, name);
    const char *changed = inputs_find_change(self->saved_inputs, outcome->inputs);
    if (changed && !cli_has(&self->arguments, "force"))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'%s' has changed since '%s' was saved, so old and new values may not be "
                       "comparable; restore it, or add --force",
                       changed, self->path);
    if (changed)
        fprintf(stderr, "metaopt: warning: '%s' has changed; the values so far are the old one's\n",
                changed);
    return MO_OK;
}

static mo_status prepare(resumption *self, const cli_arguments *typed, mo_error *error)
{
    run *search = &self->run;
    mo_status status = mo_checkpoint_open(self->path, &self->checkpoint, error);
    if (status == MO_OK)
        status = gather_arguments(self, typed, error);
    if (status != MO_OK)
        return status;
    self->saved_inputs = json_loads(text_note(self, NOTE_INPUTS).bytes, 0, NULL);
    status = self->saved_inputs ? return_to_folder(self, error) : lacks_notes(self, error);
    if (status == MO_OK)
        status = cli_open_problem(search->outcome.problem_name, &self->arguments, &search->problem,
                                  error);
    if (status == MO_OK)
        status = check_inputs(self, error);
    if (status == MO_OK)
        status = mo_solver_resume(search->problem, self->checkpoint, &search->solver, error);
    const char *elsewhere = cli_value(&self->arguments, "checkpoint");
    search->outcome.checkpoint = elsewhere ? elsewhere : self->path;
    search->outcome.resumed_from = self->path;
    history_restore(&search->outcome.history, mo_checkpoint_note(self->checkpoint, NOTE_HISTORY));
    if (status == MO_OK && !decisions_restore(&search->outcome.decisions, search->solver,
                                              mo_checkpoint_note(self->checkpoint, NOTE_TALLY),
                                              mo_checkpoint_note(self->checkpoint, NOTE_DECISIONS)))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the checkpoint '%s' is corrupt: it holds an action that %s lacks; use "
                       "another copy",
                       self->path, mo_checkpoint_algorithm(self->checkpoint));
    return status == MO_OK ? run_set_options(search, error) : status;
}

static int perform(const cli_arguments *arguments)
{
    resumption self = {.run = {.arguments = &self.arguments, .lock = PTHREAD_MUTEX_INITIALIZER},
                       .path = arguments->operands[0],
                       .paths = json_array()};
    mo_error error;
    int exit_status = run_conclude(&self.run, prepare(&self, arguments, &error), &error);
    json_decref(self.paths);
    json_decref(self.saved_inputs);
    free(self.arguments.given);
    mo_checkpoint_close(self.checkpoint);
    return exit_status;
}

static const char *why_not(const char *name)
{
    return cli_option_named(&run_command, name) ? "that was fixed when the search began" : NULL;
}

static const cli_option options[] = {
    RUN_LIMIT_OPTIONS,
    {"force", 0, NULL, "go on although a plugin or an input file has changed"},
    RUN_PLACE_AND_OUTPUT_OPTIONS,
    {0},
};

const cli_command resume_command = {
    .name = "resume",
    .operands = "CHECKPOINT",
    .summary = "Go on with a search that --checkpoint saved",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .notes = "The run keeps its limits and its files, unless you give others, and ends with the\n"
             "bits of an unbroken run. --evals counts from the very start, and --time from now.\n\n"
             "Example: metaopt resume search.checkpoint --evals 2e6",
    .why_not = why_not,
    .run = perform,
};
