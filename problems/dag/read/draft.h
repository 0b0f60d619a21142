/* A workflow while it is read. A file may mention a task before it declares it, so each name gets
 * a number at once, and the edges are settled at the end. */
#ifndef MO_DAG_READ_DRAFT_H
#define MO_DAG_READ_DRAFT_H

#include "problems/dag/read/dictionary.h"
#include "problems/dag/read/source.h"

/* What is known of one name. */
typedef struct dag_mention {
    uint32_t task; /* DAG_NONE until it is declared */
    uint32_t line; /* of the declaration */
    double work;   /* NaN until it is given */
    double memory;
    const char *kind;
    double output; /* bytes, sent to each child besides the edge's own */
} dag_mention;

typedef struct dag_draft_edge {
    uint32_t parent, child; /* names */
    uint32_t line;
    uint32_t rank; /* of repeats, the highest counts */
    double bytes;
} dag_draft_edge;

/* A file that a task reads or writes. */
typedef struct dag_use {
    uint32_t name, file;
    uint32_t rank;
    double bytes; /* as a writer states them */
} dag_use;

struct dag_storage {
    dag_dictionary task_names, device_names, kinds;
    dag_mention *mentions; /* for each task name */
};

typedef struct dag_draft {
    dag_source source;
    dag_input *input;
    struct dag_storage *storage; /* the input's */
    size_t task_count;

    dag_draft_edge *edges;
    dag_use *reads, *writes;
    size_t edge_count, read_count, write_count;
    dag_dictionary files;

    bool drops_unknown_parents;
    bool counts_flops; /* work is then still to be divided by the platform's reference_flops */
} dag_draft;

bool dag_draft_name(dag_draft *draft, size_t line, const char *text, size_t length, uint32_t *name);
/* Makes the name the next task. */
bool dag_draft_declare(dag_draft *draft, size_t line, uint32_t name);
/* Whether this many more edges keep within the limit. */
bool dag_draft_admits_edges(dag_draft *draft, size_t line, size_t count);
/* Of an edge that is repeated, the last counts whose bytes are not NaN. So too for a use. */
bool dag_draft_edge_add(dag_draft *draft, size_t line, uint32_t parent, uint32_t child,
                        double bytes);
bool dag_draft_file(dag_draft *draft, const char *text, uint32_t *file);
bool dag_draft_use(dag_draft *draft, uint32_t name, const char *file, bool is_written,
                   double bytes);

/* Fills the input's tasks, and then its edges. */
bool dag_draft_settle_tasks(dag_draft *draft);
bool dag_draft_settle_edges(dag_draft *draft);
void dag_draft_release(dag_draft *draft);

/* Adds "; did you mean ...?" to the message, if a task's name is near. */
void dag_hint_at_task(const dag_input *input, const char *unknown, mo_error *message);

static inline dag_mention *dag_mention_of(const dag_draft *draft, uint32_t name)
{
    return &draft->storage->mentions[name];
}

static inline const char *dag_text_of(const dag_draft *draft, uint32_t name)
{
    return draft->storage->task_names.names[name];
}

static inline double dag_not_negative(double amount)
{
    return amount > 0 ? amount : 0;
}

#endif
