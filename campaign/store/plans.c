/* The tables algorithms, problems and cases. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/inputs.h"
#include "campaign/store/sql.h"
#include "core/base/error.h"
#include "core/base/json.h"

/* What differs between the two tables of subjects. */
typedef struct subject_table {
    const char *all, *find, *save, *any_finished;
    bool is_of_problems;
} subject_table;

#define IDENTITY "name, settings, options, imported"
#define SUBJECT_TABLE(table, column, facts, marks)                                                 \
    "SELECT * FROM " table " ORDER BY id",                                                         \
        "SELECT * FROM " table " WHERE (" IDENTITY ") = (?, ?, ?, ?)",                             \
        "INSERT INTO " table " (" IDENTITY ", " facts ") VALUES (?1, ?2, ?3, ?4, " marks ") "      \
        "ON CONFLICT (" IDENTITY ") DO UPDATE SET (" facts ") = (" marks ") RETURNING id",         \
        "SELECT EXISTS (SELECT 1 FROM cases JOIN runs ON case_id = cases.id WHERE " column " = ? " \
        "AND outcome = 'finished')"

static const subject_table algorithms = {
    SUBJECT_TABLE("algorithms", "algorithm", "label, inputs, revision", "?5, ?6, ?7"), false};
static const subject_table problems = {
    SUBJECT_TABLE("problems", "problem",
                  "label, inputs, parameters, pooled, dimension, optimum, off_centre, noisy",
                  "?5, ?6, ?8, ?9, ?10, ?11, ?12, ?13"),
    true};

/* The arguments of `save`, of which `find` takes the first four. */
static json_t *columns_of(const campaign_subject *subject, json_t *inputs)
{
    return json_pack("[sOOb s?OI OOIoob]", subject->name, subject->values, subject->options,
                     subject->imported, subject->label, inputs, (json_int_t)subject->revision,
                     subject->parameters, subject->pooled, (json_int_t)subject->dimension,
                     mo_json_number(subject->optimum), mo_json_number(subject->off_centre),
                     subject->noisy);
}

static json_t *parsed(const json_t *row, const char *column)
{
    return json_loads(mo_json_member_text(row, column), 0, NULL);
}

typedef struct reading {
    campaign_store *store;
    campaign_plan *plan;
    const subject_table *table;
} reading;

/* False unless the column holds JSON of the same type as *value. */
static bool load(json_t **value, const json_t *row, const char *column)
{
    json_t *loaded = parsed(row, column);
    bool fits = loaded && json_typeof(loaded) == json_typeof(*value);
    json_decref(fits ? *value : loaded);
    *value = fits ? loaded : *value;
    return fits;
}

static mo_status read_subject(void *context, const json_t *row, mo_error *error)
{
    const reading *self = context;
    bool is_problem = self->table->is_of_problems;
    campaign_subject *subject =
        plan_add_subject(is_problem ? &self->plan->problems : &self->plan->algorithms,
                         mo_json_member_text(row, "name"));
    const char *label = json_string_value(json_object_get(row, "label"));
    if (subject && label)
        subject->label = strdup(label);
    if (!subject || (label && !subject->label))
        return MO_OUT_OF_MEMORY(error);
    subject->id = mo_json_member_integer(row, "id");
    subject->imported = mo_json_member_integer(row, "imported") != 0;
    subject->revision = (uint32_t)mo_json_member_integer(row, "revision");
    subject->dimension = (size_t)mo_json_member_integer(row, "dimension");
    subject->optimum = mo_json_member_number(row, "optimum");
    subject->off_centre = mo_json_member_number(row, "off_centre");
    subject->noisy = mo_json_member_integer(row, "noisy") != 0;
    bool is_whole = load(&subject->values, row, "settings") &&
                    load(&subject->options, row, "options") &&
                    load(&subject->inputs, row, "inputs");
    if (is_whole && is_problem)
        is_whole =
            load(&subject->parameters, row, "parameters") && load(&subject->pooled, row, "pooled");
    return is_whole ? MO_OK : sql_damaged(self->store, error);
}

static int by_id(const void *id, const void *item)
{
    int64_t wanted = *(const int64_t *)id, found = (*(campaign_subject *const *)item)->id;
    return (wanted > found) - (wanted < found);
}

static campaign_subject *subject_with(const campaign_subjects *list, int64_t id)
{
    void *found = list->count ? bsearch(&id, (void *)list->items, list->count,
                                        sizeof(campaign_subject *), by_id)
                              : NULL;
    return found ? *(campaign_subject **)found : NULL;
}

static mo_status read_case(void *context, const json_t *row, mo_error *error)
{
    const reading *self = context;
    campaign_plan *plan = self->plan;
    campaign_subject *algorithm =
        subject_with(&plan->algorithms, mo_json_member_integer(row, "algorithm"));
    campaign_subject *problem =
        subject_with(&plan->problems, mo_json_member_integer(row, "problem"));
    if (!algorithm || !problem)
        return sql_damaged(self->store, error);
    campaign_case *added = plan_add_case(plan, algorithm, problem);
    if (!added)
        return MO_OUT_OF_MEMORY(error);
    added->id = mo_json_member_integer(row, "id");
    added->seed = (uint64_t)mo_json_member_integer(row, "seed");
    added->runs = (uint32_t)mo_json_member_integer(row, "planned");
    return MO_OK;
}

mo_status store_read_plan(campaign_store *store, campaign_plan *plan, mo_error *error)
{
    reading of_algorithms = {store, plan, &algorithms}, of_problems = {store, plan, &problems};
    mo_status status = store_query(store, "SAVEPOINT plan", NULL, NULL, error);
    if (status == MO_OK)
        status = sql_each(store, algorithms.all, NULL, read_subject, &of_algorithms, error);
    if (status == MO_OK)
        status = sql_each(store, problems.all, NULL, read_subject, &of_problems, error);
    if (status == MO_OK)
        status = sql_each(store, "SELECT * FROM cases", NULL, read_case, &of_problems, error);
    store_query(store, "RELEASE plan", NULL, NULL, NULL);
    return status == MO_OK ? plan_arrange(plan, error) : status;
}

typedef struct dealing {
    bool writes, redoes;
} dealing;

#define STALE_RUNS                                                                                 \
    "FROM runs WHERE case_id IN (SELECT id FROM cases WHERE "                                      \
    "algorithm IN (SELECT value FROM json_each(?)) OR problem IN (SELECT value FROM "              \
    "json_each(?)))"

static mo_status register_subject(campaign_store *store, const subject_table *table,
                                  campaign_subject *subject, dealing how, mo_error *error)
{
    json_t *rows = NULL;
    mo_status status =
        store_query(store, table->find, columns_of(subject, subject->inputs), &rows, error);
    const json_t *row = json_array_get(rows, 0);
    json_int_t id = subject->id = mo_json_member_integer(row, "id");
    json_t *stored = row ? parsed(row, "inputs") : NULL;
    const char *path = inputs_find_change(stored, subject->inputs);
    bool has_changed = row && !subject->imported &&
                       (path || mo_json_member_integer(row, "revision") != subject->revision);
    int64_t has_runs = 0;
    if (status == MO_OK && row && !subject->imported)
        status = sql_integer(store, table->any_finished, json_pack("[I]", id), &has_runs, error);
    if (status == MO_OK && has_changed && has_runs && !how.redoes)
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "%s '%s' has changed since '%s' got its runs of %s, so old and new runs "
                         "would not be comparable",
                         path ? "the file" : "the revision of", path ? path : subject->name,
                         store->path, subject->name);
    subject->has_changed = has_changed;
    /* A file that has appeared since a run finished is the objective's own output. */
    if (stored && has_runs && !has_changed) {
        json_decref(subject->inputs);
        subject->inputs = json_incref(stored);
    }
    if (status == MO_OK && how.writes)
        status = sql_integer(store, table->save, columns_of(subject, subject->inputs), &subject->id,
                             error);
    json_decref(stored);
    json_decref(rows);
    return status;
}

/* NULL if memory is out. */
static json_t *changed_ids(const campaign_subjects *list)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->has_changed &&
            json_array_append_new(ids, json_integer(list->items[i]->id)) != 0) {
            json_decref(ids);
            return NULL;
        }
    return ids;
}

static mo_status drop_stale_runs(campaign_store *store, campaign_plan *plan, dealing how,
                                 mo_error *error)
{
    json_t *ids = json_pack("[oo]", changed_ids(&plan->algorithms), changed_ids(&plan->problems));
    mo_status status = ids ? MO_OK : MO_OUT_OF_MEMORY(error);
    int64_t count = 0;
    if (json_array_size(json_array_get(ids, 0)) + json_array_size(json_array_get(ids, 1)) > 0)
        status = sql_integer(store, "SELECT count(*) " STALE_RUNS, json_incref(ids), &count, error);
    if (status == MO_OK && count > 0 && how.writes)
        status = store_query(store, "DELETE " STALE_RUNS, json_incref(ids), NULL, error);
    plan->stale_runs = (uint64_t)count;
    json_decref(ids);
    return status;
}

static mo_status register_all(campaign_store *store, campaign_plan *plan, dealing how,
                              mo_error *error)
{
    mo_status status = MO_OK;
    for (size_t i = 0; i < plan->algorithms.count && status == MO_OK; i++)
        status = register_subject(store, &algorithms, plan->algorithms.items[i], how, error);
    for (size_t i = 0; i < plan->problems.count && status == MO_OK; i++)
        status = register_subject(store, &problems, plan->problems.items[i], how, error);
    if (status == MO_OK)
        status = drop_stale_runs(store, plan, how, error);
    const char *sql = !how.writes
                          ? "SELECT id FROM cases WHERE (algorithm, problem, seed) = (?, ?, ?)"
                          : "INSERT INTO cases (algorithm, problem, seed, planned) "
                            "VALUES (?, ?, ?, ?4) ON CONFLICT (algorithm, problem, seed) "
                            "DO UPDATE SET planned = max(planned, ?4) RETURNING id";
    for (size_t i = 0; i < plan->case_count && status == MO_OK; i++) {
        campaign_case *of = &plan->cases[i];
        json_t *columns =
            json_pack("[IIII]", (json_int_t)of->algorithm->id, (json_int_t)of->problem->id,
                      (json_int_t)of->seed, (json_int_t)of->runs);
        status = sql_integer(store, sql, columns, &of->id, error);
        if (!how.writes && (of->algorithm->has_changed || of->problem->has_changed))
            of->id = 0;
    }
    return status;
}

mo_status store_register(campaign_store *store, campaign_plan *plan, store_intent intent,
                         mo_error *error)
{
    static const char *const tidying[] = {
        "DELETE FROM cases WHERE planned = 0 AND id NOT IN (SELECT case_id FROM runs)",
        "DELETE FROM algorithms WHERE id NOT IN (SELECT algorithm FROM cases)",
        "DELETE FROM problems WHERE id NOT IN (SELECT problem FROM cases)", NULL};
    mo_status status = MO_OK;
    if (intent != STORE_ADDS)
        status = store_query(store, "UPDATE cases SET planned = 0", NULL, NULL, error);
    if (status == MO_OK)
        status = register_all(store, plan,
                              (dealing){.writes = true, .redoes = intent == STORE_REDOES}, error);
    for (const char *const *sql = tidying; intent != STORE_ADDS && *sql && status == MO_OK; sql++)
        status = store_query(store, *sql, NULL, NULL, error);
    return status;
}

mo_status store_recognise(campaign_store *store, campaign_plan *plan, store_intent intent,
                          mo_error *error)
{
    return register_all(store, plan, (dealing){.redoes = intent == STORE_REDOES}, error);
}
