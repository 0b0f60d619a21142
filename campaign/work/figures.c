#include "campaign/work/figures.h"

#include "campaign/work/replies.h"
#include "core/base/json.h"

typedef struct gathering {
    json_t *figures;
    int depth;
} gathering;

static void add(const mo_report *report, const char *key, json_t *value)
{
    const gathering *self = report->host_context;
    if (self->depth == 0 && key)
        json_object_set(self->figures, key, value);
    json_decref(value);
}

static void add_number(const mo_report *report, const char *key, double value)
{
    add(report, key, mo_json_number(value));
}

static void add_whole(const mo_report *report, const char *key, int64_t value)
{
    add(report, key, json_integer(value));
}

static void add_truth(const mo_report *report, const char *key, int value)
{
    add(report, key, json_integer(value != 0));
}

static void begin(const mo_report *report, const char *key)
{
    (void)key;
    ((gathering *)report->host_context)->depth++;
}

static void end(const mo_report *report)
{
    ((gathering *)report->host_context)->depth--;
}

char *figures_of_point(const mo_problem *problem, const double *x)
{
    gathering self = {json_object(), 0};
    const mo_report report = {.size = sizeof report,
                              .host_context = &self,
                              .number = add_number,
                              .whole = add_whole,
                              .truth = add_truth,
                              .begin = begin,
                              .begin_list = begin,
                              .end = end};
    /* A run is worth storing with whichever figures it has. */
    mo_problem_report(problem, x, &report, NULL);
    bool has_some = json_object_size(self.figures) > 0;
    char *text = has_some ? mo_json_dump(self.figures) : NULL;
    if (has_some && !text)
        replies_lack_memory();
    json_decref(self.figures);
    return text;
}
