#include "cli/arguments.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"
#include "core/base/names.h"

static mo_status find_option(const cli_command *command, const char *word, cli_given *given,
                             mo_error *error)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    char typed[104];
    snprintf(typed, sizeof typed, "%.*s", (int)(is_long ? length : strlen(word)), word);
    mo_hint hint = {.unknown = typed};
    for (const cli_option *option = command->options; option->name; option++) {
        /* -pop 40 is a slip for --pop, not -p with the value "op". */
        bool by_letter = word[1] == option->letter &&
                         (!word[2] || strchr(word, '=') || isdigit((unsigned char)word[2]));
        if (is_long ? strcmp(typed + 2, option->name) == 0 : by_letter) {
            option -= strcmp(option->help, CLI_SAME_AS_ABOVE) == 0;
            *given =
                (cli_given){option, word[length] ? word + length + (word[length] == '=') : NULL};
            return MO_OK;
        }
        char known[64];
        snprintf(known, sizeof known, "--%s", option->name);
        mo_hint_offer(&hint, known);
    }
    mo_error_format(error, "%s has no option '%s'", command->name, typed);
    const char *reason = command->why_not && is_long ? command->why_not(typed + 2) : NULL;
    if (reason)
        mo_error_append(error, "; %s", reason);
    else
        mo_hint_append(&hint, error);
    return MO_ERROR_INPUT;
}

/* Takes the option at words[*at], and its value. */
static mo_status take_option(const cli_command *command, int count, char **words, int *at,
                             cli_given *given, mo_error *error)
{
    mo_status status = find_option(command, words[*at], given, error);
    if (status != MO_OK)
        return status;
    const cli_option *option = given->option;
    if (!option->value && given->value)
        return MO_FAIL(error, MO_ERROR_INPUT, "--%s takes no value", option->name);
    if (!option->value || given->value)
        return MO_OK;
    if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s needs a value: %s %s", words[*at], words[*at],
                       option->value);
    given->value = words[++*at];
    return MO_OK;
}

mo_status cli_parse(const cli_command *command, int count, char **words, cli_arguments *arguments,
                    mo_error *error)
{
    *arguments =
        (cli_arguments){.operands = (const char **)calloc((size_t)count + 1, sizeof(const char *)),
                        .given = calloc((size_t)count + 1, sizeof(cli_given))};
    mo_status status = arguments->operands && arguments->given ? MO_OK : MO_OUT_OF_MEMORY(error);
    bool options_ended = false;
    for (int at = 0; at < count && status == MO_OK && !arguments->wants_help; at++) {
        const char *word = words[at];
        bool is_option = !options_ended && word[0] == '-' && word[1] != '\0';
        if (is_option && strcmp(word, "--") == 0)
            options_ended = true;
        else if (is_option && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0))
            arguments->wants_help = true;
        else if (is_option)
            status = take_option(command, count, words, &at,
                                 &arguments->given[arguments->given_count++], error);
        else if (arguments->operand_count < command->most_operands)
            arguments->operands[arguments->operand_count++] = word;
        else
            status = MO_FAIL(error, MO_ERROR_INPUT,
                             "unexpected '%.100s'; usage: metaopt %s %s [options]%s", word,
                             command->name, command->operands,
                             strchr(word, '=') ? " (each KEY=VALUE needs its own -p or -a)" : "");
    }
    if (status == MO_OK && !arguments->wants_help &&
        arguments->operand_count < command->least_operands)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "usage: metaopt %s %s [options]; see 'metaopt %s --help'", command->name,
                       command->operands, command->name);
    return status;
}

void cli_release(cli_arguments *arguments)
{
    free((void *)arguments->operands);
    free(arguments->given);
}

void cli_print_help(const cli_command *command)
{
    printf("usage: metaopt %s %s [options]\n\n%s.\n\n", command->name, command->operands,
           command->summary);
    for (const cli_option *option = command->options; option->name; option++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                 option->value ? option->value : "");
        if (option->letter)
            printf("  -%c, %-18s %s\n", option->letter, spelling, option->help);
        else if (strlen(spelling) > 18)
            printf("      %s\n%25s%s\n", spelling, "", option->help);
        else
            printf("      %-18s %s\n", spelling, option->help);
    }
    printf("\n%s\n", command->notes);
}

const cli_option *cli_option_named(const cli_command *command, const char *name)
{
    for (const cli_option *option = command->options; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

static const cli_given *last_given(const cli_arguments *arguments, const char *option)
{
    for (size_t i = arguments->given_count; i-- > 0;)
        if (strcmp(arguments->given[i].option->name, option) == 0)
            return &arguments->given[i];
    return NULL;
}

bool cli_has(const cli_arguments *arguments, const char *option)
{
    return last_given(arguments, option) != NULL;
}

const char *cli_value(const cli_arguments *arguments, const char *option)
{
    const cli_given *given = last_given(arguments, option);
    return given ? given->value : NULL;
}
