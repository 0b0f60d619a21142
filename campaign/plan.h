/* What a campaign consists of. A case is an algorithm on a problem, and has several runs. */
#ifndef MO_CAMPAIGN_PLAN_H
#define MO_CAMPAIGN_PLAN_H

#include <jansson.h>
#include <stdbool.h>

#include <metaopt/metaopt.h>

/* An algorithm or a problem, with one value for each key that the campaign gives it. The first
 * four identify it. Its objects are in the form of values.h, and it owns what it points to. */
typedef struct campaign_subject {
    char *name;
    json_t *values;  /* the settings or parameters that were given */
    json_t *options; /* of the solver, such as evals; an algorithm's override a problem's */
    bool imported;

    int64_t id;       /* its row in the store that it was last read from or registered in */
    char *label;      /* the user's name for it, or NULL */
    json_t *inputs;   /* see inputs.h */
    bool has_changed; /* in its inputs or revision, from that row when it was registered */

    /* An algorithm's: */
    uint32_t revision;

    /* A problem's: */
    json_t *parameters; /* all that are in force */
    json_t *pooled;     /* a list of the parameters whose values a report does not tell apart */
    size_t dimension;
    double optimum;    /* the best possible value, or NaN */
    double off_centre; /* of the optimal point, as in campaign_run; or NaN */
    bool noisy;

    /* From a campaign file only: */
    size_t line;      /* of its section */
    bool is_slow;     /* a problem that says so */
    json_t *controls; /* runs, cutoff, hang, cost and family, none of which changes a result */

    /* From plan_arrange: */
    size_t position; /* in its list */
    size_t group;    /* a problem's, shared with those that differ only in pooled parameters */
    char *title;     /* for people; a problem has its group's */
} campaign_subject;

typedef struct campaign_subjects {
    campaign_subject **items;
    size_t count;
} campaign_subjects;

typedef struct campaign_case {
    campaign_subject *algorithm, *problem;
    uint64_t seed; /* the campaign's */
    uint32_t runs; /* that are planned */
    int64_t id;

    /* From an inspection, for one run: */
    uint64_t budget;  /* evaluations, or 0 */
    double seconds;   /* expected */
    bool is_informed; /* whether they come from a hint or a measurement, not a guess */
} campaign_case;

/* Start as {0}. */
typedef struct campaign_plan {
    campaign_subjects algorithms, problems;
    campaign_case *cases;
    size_t case_count, group_count;
    uint64_t stale_runs; /* of its subjects that have changed, which registering it deletes */
    /* From a campaign file only: */
    const char *path;
    char *text, *folder;
} campaign_plan;

/* A new one, with empty objects and NaN for what is unknown; or NULL. */
campaign_subject *plan_add_subject(campaign_subjects *list, const char *name);
/* Adds what another campaign file says of an algorithm. False if memory is out. */
bool plan_copy_algorithm(campaign_plan *plan, const campaign_subject *algorithm);
/* It lasts until the next is added. NULL if memory is out. */
campaign_case *plan_add_case(campaign_plan *plan, campaign_subject *algorithm,
                             campaign_subject *problem);
void plan_release(campaign_plan *plan);

/* Gives the subjects an order that owes nothing to the campaign's history, and titles, and sorts
 * the cases by group, algorithm and problem. */
mo_status plan_arrange(campaign_plan *plan, mo_error *error);
/* Only the groups and titles, of a plan that has been arranged. Nothing moves. */
mo_status plan_entitle(campaign_plan *plan, mo_error *error);

/* The text that identifies it, which the caller frees; or NULL. */
char *subject_identity(const campaign_subject *subject);

/* A hash of its subjects' identities and the campaign's seed. */
mo_status case_key(const campaign_case *of, uint64_t *key, mo_error *error);
uint64_t case_run_seed(uint64_t key, uint32_t number);

/* The algorithm's, or else the problem's; or NULL. */
const json_t *case_option(const campaign_case *of, const char *name);
const json_t *case_control(const campaign_case *of, const char *name);
bool options_maximise(const json_t *options);
bool problem_maximises(const campaign_subject *problem);
bool case_maximises(const campaign_case *of);

#endif
