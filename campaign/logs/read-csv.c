/* Our CSV, or any with some of its columns: a row for each run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/logs/read.h"
#include "campaign/logs/sheet.h"
#include "campaign/values.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"

#define REPORT_PREFIX "report."

typedef enum cell_kind { TEXT, VALUES, REAL, COUNT } cell_kind;

static const struct {
    const char *name;
    cell_kind kind;
} known_columns[] = {
    {"algorithm", TEXT},
    {"problem", TEXT},
    {"label", TEXT},
    {"problem_label", TEXT},
    {"outcome", TEXT},
    {"stop", TEXT},
    {"message", TEXT},
    {"pooled", TEXT},
    {"settings", VALUES},
    {"parameters", VALUES},
    {"options", VALUES},
    {"algorithm_options", VALUES},
    {"problem_settings", VALUES},
    {"problem_options", VALUES},
    {"best", REAL},
    {"violation", REAL},
    {"optimum", REAL},
    {"seconds", REAL},
    {"seed", COUNT},
    {"evaluations", COUNT},
    {"run", COUNT},
    {"budget", COUNT},
    {"best_evaluation", COUNT},
    {"dimension", COUNT},
    {"campaign_seed", COUNT},
    {"revision", COUNT},
};

typedef struct csv_reader {
    sheet table;
    json_t *columns; /* by name, the position and kind of each that is read */
    const run_sink *sink;
} csv_reader;

static mo_status add_column(csv_reader *self, size_t position, mo_error *error)
{
    char *heading = sheet_text(self->table.cells[position]);
    if (!heading)
        return MO_OUT_OF_MEMORY(error);
    const char *name = strncasecmp(heading, REPORT_PREFIX, strlen(REPORT_PREFIX)) ? NULL : heading;
    for (char *space = heading; !name && (space = strchr(space, ' '));)
        *space = '_';
    cell_kind kind = REAL;
    for (size_t i = 0; i < sizeof known_columns / sizeof *known_columns; i++)
        if (mo_names_match(heading, known_columns[i].name)) {
            name = known_columns[i].name;
            kind = known_columns[i].kind;
        }
    mo_status status = MO_OK;
    if (name && json_object_get(self->columns, name))
        status = mo_lines_fail(&self->table.lines, error,
                               "two columns are named '%.100s'; rename one", name);
    else if (name && json_object_set_new(
                         self->columns, name,
                         json_pack("{sI si}", "position", (json_int_t)position, "kind", kind)) != 0)
        status = MO_OUT_OF_MEMORY(error);
    free(heading);
    return status;
}

/* An empty text or number adds nothing to the row. */
static mo_status read_cell(const sheet *table, const char *name, const json_t *column, json_t *row,
                           mo_error *error)
{
    mo_field cell = table->cells[mo_json_member_integer(column, "position")];
    cell_kind kind = (cell_kind)mo_json_member_integer(column, "kind");
    json_t *value = NULL;
    mo_status status = MO_OK;
    if (kind == REAL || kind == COUNT) {
        double number = NAN;
        status = sheet_number(table, cell, name, &number, error);
        if (status != MO_OK || isnan(number))
            return status;
        if (kind == COUNT && !is_count(number, 0))
            return mo_lines_fail(&table->lines, error,
                                 "'%s' must be a whole number from 0 to 2^53, not '%.*s'", name,
                                 mo_field_shown(cell), cell.text);
        /* JSON has no infinity. */
        value = isinf(number) ? json_boolean(number > 0) : json_real(number);
    } else if (kind == TEXT && cell.length == 0) {
        return MO_OK;
    } else {
        char *text = sheet_text(cell);
        value = !text ? NULL : kind == TEXT ? json_string(text) : json_object();
        if (value && kind == VALUES && !values_read(text, value))
            status = mo_lines_fail(&table->lines, error,
                                   "'%s' must be words such as dim=10 name='a b', not '%.*s'", name,
                                   mo_field_shown(cell), cell.text);
        free(text);
    }
    return json_object_set_new(row, name, value) == 0 ? status : MO_OUT_OF_MEMORY(error);
}

static double number_or(const json_t *row, const char *name, double absent)
{
    const json_t *value = json_object_get(row, name);
    if (json_is_boolean(value))
        return json_is_true(value) ? INFINITY : -INFINITY;
    return value ? json_number_value(value) : absent;
}

static json_t *pooled_in(const json_t *row)
{
    const char *cursor = json_string_value(json_object_get(row, "pooled"));
    json_t *names = cursor ? json_array() : NULL;
    for (mo_field name; mo_field_next(&cursor, ' ', &name);)
        if (!mo_field_is_name(name, "none"))
            json_array_append_new(names, json_stringn(name.text, name.length));
    return names;
}

/* Where a row does not say whose its options are, they are the problem's. */
static json_t *problem_in(const json_t *row)
{
    json_t *options = json_object_get(row, "problem_options");
    return json_pack("{sO* sO* sO* sO* sO* so* sO* sO*}", "name", json_object_get(row, "problem"),
                     "label", json_object_get(row, "problem_label"), "settings",
                     json_object_get(row, "problem_settings"), "options",
                     options ? options : json_object_get(row, "options"), "parameters",
                     json_object_get(row, "parameters"), "pooled", pooled_in(row), "dimension",
                     json_object_get(row, "dimension"), "optimum", json_object_get(row, "optimum"));
}

static json_t *algorithm_in(const json_t *row)
{
    return json_pack("{sO* sO* sO* sO* sO*}", "name", json_object_get(row, "algorithm"), "label",
                     json_object_get(row, "label"), "settings", json_object_get(row, "settings"),
                     "options", json_object_get(row, "algorithm_options"), "revision",
                     json_object_get(row, "revision"));
}

/* *text is NULL if there is none. False if memory is out. */
static bool report_in(json_t *row, char **text)
{
    json_t *report = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach (row, key, value)
        if (strchr(key, '.') && json_is_number(value))
            json_object_set(report, key + strlen(REPORT_PREFIX), value);
    bool is_empty = json_object_size(report) == 0;
    *text = is_empty ? NULL : mo_json_dump(report);
    json_decref(report);
    return is_empty || *text;
}

static mo_status run_in(const json_t *row, campaign_run *run, mo_error *error)
{
    const char *outcome = mo_json_member_text(row, "outcome");
    bool has_finished = !*outcome || mo_names_match(outcome, "finished");
    bool was_killed = mo_names_match(outcome, "killed");
    if (!has_finished && !was_killed && !mo_names_match(outcome, "failed"))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "'outcome' must be finished, failed or killed, not '%.40s'", outcome);
    *run = (campaign_run){.number = (uint32_t)fmin(number_or(row, "run", 0), INT32_MAX),
                          .seed = (int64_t)number_or(row, "seed", RUN_NO_SEED),
                          .outcome = has_finished ? RUN_FINISHED
                                     : was_killed ? RUN_KILLED
                                                  : RUN_FAILED,
                          .message = json_string_value(json_object_get(row, "message")),
                          .stop = json_string_value(json_object_get(row, "stop")),
                          .best = number_or(row, "best", NAN),
                          .violation = number_or(row, "violation", has_finished ? 0 : NAN),
                          .off_centre = NAN,
                          .evaluations = (uint64_t)number_or(row, "evaluations", 0),
                          .budget = (uint64_t)number_or(row, "budget", 0),
                          .best_evaluation = (uint64_t)number_or(row, "best_evaluation", 0),
                          .device = MO_NO_DEVICE,
                          .started = NAN,
                          .seconds = number_or(row, "seconds", NAN)};
    /* Only a row that says that it finished may have found nothing. */
    if (has_finished && (run->evaluations == 0 || (isnan(run->best) && !run->stop)))
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "the run has no '%s'; give it, delete the row, or write failed under "
                       "'outcome'",
                       run->evaluations == 0 ? "evaluations" : "best");
    if (has_finished && run->best_evaluation > run->evaluations)
        return MO_FAIL(error, MO_ERROR_INPUT, "'best_evaluation' must not be above 'evaluations'");
    return MO_OK;
}

static mo_status deliver(const csv_reader *self, json_t *row, mo_error *error)
{
    logged_run logged = {.algorithm = algorithm_in(row),
                         .problem = problem_in(row),
                         .campaign_seed = (uint64_t)number_or(row, "campaign_seed", 0)};
    char *report = NULL;
    mo_status status = logged.algorithm && logged.problem && report_in(row, &report)
                           ? run_in(row, &logged.run, error)
                           : MO_OUT_OF_MEMORY(error);
    logged.run.report = report;
    if (status == MO_OK)
        status = self->sink->take(self->sink->context, &logged, error);
    if (status == MO_ERROR_INPUT)
        mo_error_prepend(error, "%s, line %zu: ", self->table.lines.name, self->table.lines.number);
    json_decref(logged.algorithm);
    json_decref(logged.problem);
    free(report);
    return status;
}

static mo_status read_row(csv_reader *self, mo_error *error)
{
    json_t *row = json_object(), *column = NULL;
    const char *name = NULL;
    mo_status status = MO_OK;
    json_object_foreach (self->columns, name, column)
        if (status == MO_OK)
            status = read_cell(&self->table, name, column, row, error);
    if (status == MO_OK)
        status = deliver(self, row, error);
    json_decref(row);
    return status;
}

static mo_status survey_row(csv_reader *self, mo_error *error)
{
    (void)error;
    json_t *column = NULL;
    const char *name = NULL;
    json_object_foreach (self->columns, name, column)
        if (mo_json_member_integer(column, "kind") >= REAL)
            sheet_survey(&self->table,
                         self->table.cells[mo_json_member_integer(column, "position")]);
    return MO_OK;
}

static mo_status each_row(csv_reader *self, mo_status (*visit)(csv_reader *, mo_error *),
                          mo_error *error)
{
    static const char *const required[] = {"problem", "evaluations", "best", NULL};
    sheet *table = &self->table;
    mo_status status = sheet_find_header(table, required, error);
    size_t header = table->lines.number, rows = 0;
    json_object_clear(self->columns);
    for (size_t i = 0; status == MO_OK && i < table->width; i++)
        status = add_column(self, i, error);
    for (; status == MO_OK && (status = sheet_next_row(table, error)) == MO_OK && table->lines.text;
         rows++)
        status = visit(self, error);
    if (status == MO_OK && rows == 0)
        return MO_FAIL(error, MO_ERROR_INPUT, "%s, line %zu: no run follows the header",
                       table->lines.name, header);
    return status;
}

mo_status read_csv(FILE *file, const char *name, const run_sink *sink, mo_error *error)
{
    csv_reader self = {
        .table = {.lines = {.file = file, .name = name}}, .columns = json_object(), .sink = sink};
    mo_status status = each_row(&self, survey_row, error);
    if (status == MO_OK)
        status = mo_marks_settle(&self.table.marks, name, self.table.separator, error);
    if (status == MO_OK)
        status = each_row(&self, read_row, error);
    sheet_release(&self.table);
    json_decref(self.columns);
    return status;
}
