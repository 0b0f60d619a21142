/* A campaign's SQLite database; docs/campaign-database.md gives the schema. */
#ifndef MO_CAMPAIGN_STORE_H
#define MO_CAMPAIGN_STORE_H

#include "campaign/plan.h"
#include "campaign/run.h"

typedef struct campaign_store campaign_store;

typedef enum store_mode {
    STORE_SNAPSHOT, /* reads one state, and keeps a writer from committing until the close */
    STORE_READ,
    STORE_WRITE /* makes it if it is missing; refused while another writer has it */
} store_mode;

mo_status store_open(const char *path, store_mode mode, campaign_store **store, mo_error *error);
/* Drops what is not committed. Does nothing with NULL. */
void store_close(campaign_store *store);
const char *store_path(const campaign_store *store);
bool store_has_writer(const campaign_store *store);

/* ---- Reading ---- */

/* Adds its subjects and cases to an empty plan, and arranges that. */
mo_status store_read_plan(campaign_store *store, campaign_plan *plan, mo_error *error);

/* By number. The run lasts for the call, which may stop the walk by failing. */
typedef mo_status run_visitor(void *context, const campaign_case *of, const campaign_run *run,
                              mo_error *error);
/* `trace` and `x` are read only `with_points`. */
mo_status store_each_run(campaign_store *store, const campaign_case *of, bool with_points,
                         run_visitor *visit, void *context, mo_error *error);
/* Likewise, for the run with that identity if there is one. */
mo_status store_find_run(campaign_store *store, const campaign_case *of, int64_t identity,
                         run_visitor *visit, void *context, mo_error *error);

/* Any statement. It takes over `arguments`, a list or NULL, in which an object or a list stands for
 * its text. Unless `rows` is NULL, the caller releases *rows, a list of objects. */
mo_status store_query(campaign_store *store, const char *sql, json_t *arguments, json_t **rows,
                      mo_error *error);

/* ---- Writing, between a begin and an end ---- */

/* Without `waits`, gives MO_ERROR_ORDER at once if somebody is reading. */
mo_status store_begin(campaign_store *store, bool waits, mo_error *error);
/* Commits if `status` is MO_OK, and otherwise undoes everything and returns it. */
mo_status store_end(campaign_store *store, mo_status status, mo_error *error);

typedef enum store_intent {
    STORE_ADDS,     /* the plan's cases join those that are planned already */
    STORE_REPLACES, /* no others are planned any longer, though their runs stay */
    STORE_REDOES    /* likewise, and runs whose plugin, input or revision has changed are deleted */
} store_intent;

/* Finds or adds the subjects and the cases, and sets their ids. Refuses a subject that has changed
 * since it had finished runs. */
mo_status store_register(campaign_store *store, campaign_plan *plan, store_intent intent,
                         mo_error *error);
/* The same checks, and the ids of what is there or else 0, with no writing. A case whose runs would
 * be deleted has 0 too. */
mo_status store_recognise(campaign_store *store, campaign_plan *plan, store_intent intent,
                          mo_error *error);

/* These take over an object with some of their table's columns, and give the row's id. A launch
 * without a token gets a new one; with a known token, it and its workers are not added again. */
mo_status store_add_launch(campaign_store *store, json_t *columns, int64_t *id, mo_error *error);
mo_status store_add_worker(campaign_store *store, int64_t launch, json_t *columns, int64_t *id,
                           mo_error *error);

/* A finished run with its identity stays as it is, and *added is then false; `added` may be NULL.
 * One that did not finish is replaced. */
mo_status store_add_run(campaign_store *store, const campaign_case *of, const campaign_run *run,
                        bool *added, mo_error *error);

#endif
