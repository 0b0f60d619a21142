/* Steering a search while it runs: the decisions that the option `controller` makes, and a way to
 * make them yourself. See docs/controller.md. */
#ifndef METAOPT_CONTROL_H
#define METAOPT_CONTROL_H

#include "metaopt.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MO_ACTIONS_MOST 32
#define MO_FEATURES_MOST 96

/* What a policy for a solver's algorithm must fit. */
typedef struct mo_control {
    uint32_t size;         /* set by the caller */
    uint32_t version;      /* rises when the meaning of a feature or of an action changes */
    const char *algorithm; /* such as "pso", or "aco on orders" for a discrete form */
    size_t action_count;   /* action 0 is the default, under which the run is the plain one */
    size_t feature_count;  /* feature 0 is the time, from -1 to 1 */
    size_t gain_feature;   /* the one that says how well the last action did; more is better */
    /* Above 0 where the algorithm rewards its own decisions: what a later reward is worth, for each
     * decision in between. At 0, only the best value at the end counts. */
    double discount;
} mo_control;

/* MO_ERROR_INPUT if the algorithm takes no controller. */
MO_API mo_status mo_solver_control(const mo_solver *solver, mo_control *control, mo_error *error);
/* NULL past the last. */
MO_API const char *mo_solver_action_name(const mo_solver *solver, size_t action);

/* Puts in `effect` what an action of an algorithm, or of its discrete form, does. Returns its
 * name, or NULL past the last. */
MO_API const char *mo_algorithm_action(const mo_algorithm_info *algorithm, size_t action,
                                       char *effect, size_t size);

typedef struct mo_decision {
    uint32_t size;
    uint32_t action; /* once it is made */
    uint64_t number; /* from 0 */
    uint64_t evaluations, generations;
    double value, violation; /* the best so far */
    const float *features;   /* each from -1 to 1 */
    double reward;           /* the algorithm's own for the last decision, or 0 */
} mo_decision;

/* Has `choose` pick the actions in place of the option `controller`; before the start. It is called
 * on the searching thread and must not call the solver. An action that does not exist is taken as
 * the default; so is a decision whose features are not all finite, without a call. */
typedef uint32_t mo_chooser(void *context, const mo_decision *decision);
MO_API mo_status mo_solver_steer(mo_solver *solver, mo_chooser *choose, void *context,
                                 mo_error *error);

/* Has `follower` called, under the same rules, with each decision that has been made. */
typedef void mo_follower(void *context, const mo_decision *decision);
MO_API void mo_solver_follow_decisions(mo_solver *solver, mo_follower *follower, void *context);

#ifdef __cplusplus
}
#endif

#endif
