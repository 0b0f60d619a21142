/* What a plugin may know that helps a search: where to start, what is desirable, and local moves.
 * Each is an extension; see docs/discrete.md. All take a point as the objective does, and assume
 * that smaller values are better. */
#ifndef METAOPT_DISCRETE_H
#define METAOPT_DISCRETE_H

#include "plugin.h"
#include "random.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Points for the first batch, after the user's own. A small batch takes only the first few. */
#define MO_EXTENSION_STARTS "mo.starts/1"
typedef struct mo_starts_extension {
    uint32_t size;
    size_t count;
    void (*write)(void *self, size_t index, double *x);
} mo_starts_extension;

/* What ants prefer before they have learnt anything. Each answer is above 0, only their ratios
 * matter, and any of these may be NULL. */
#define MO_EXTENSION_DESIRABILITY "mo.desirability/1"
typedef struct mo_desirability_extension {
    uint32_t size;
    /* On a route: that `after` comes straight after `before`. */
    double (*follows)(void *self, size_t before, size_t after);
    /* The `count` most desirable items to follow `before`, in order. It spares the host a call of
     * `follows` for every pair. Returns 0, or nonzero to end the run. */
    int32_t (*nearest)(void *self, size_t before, uint32_t *items, size_t count);
    /* In any other order: that `item` comes early. */
    double (*leads)(void *self, size_t item);
    /* In an assignment: that the variable has that value. 0 rules the value out. */
    double (*takes)(void *self, size_t variable, double value);
} mo_desirability_extension;

/* A kind of move. Annealing takes the stages in order, each from the best point so far. */
typedef struct mo_stage {
    const char *name;
    double share; /* of the budget, relative to the others'; 0 for none */
    /* In the units of mo_move.height; both 0 to have them estimated from a few moves. */
    double first_temperature, last_temperature;
} mo_stage;

/* What a stage's moves do, in terms that a trained policy can carry from problem to problem. */
enum {
    MO_MOVE_OTHER,
    MO_MOVE_REBUILD, /* builds the whole point afresh, by a heuristic with noise */
    MO_MOVE_REVERSE, /* builds it from the other end */
    MO_MOVE_REORDER, /* changes the order a little, and builds the rest to suit */
    MO_MOVE_HOT_MIX, /* these three draw from the kinds below, at falling temperatures */
    MO_MOVE_MIX,
    MO_MOVE_COLD_MIX,
    MO_MOVE_SHIFT,    /* an item takes another place */
    MO_MOVE_REASSIGN, /* or another choice */
    MO_MOVE_SWAP,     /* two items trade them */
    MO_MOVE_CLUSTER,  /* a few related items move together */
    MO_MOVE_EXCHANGE  /* two choices trade many items */
};

/* How well a point uses what it assigns items to, such as machines. Each is from 0 to 1. */
typedef struct mo_usage {
    uint32_t size;      /* set by the host */
    double utilisation; /* the share of their capacity that is used */
    double balance;     /* their mean load over the greatest */
} mo_usage;

/* The host fills the first group, and the plugin the second. */
typedef struct mo_move {
    uint32_t size;
    uint32_t stage;
    mo_random *random; /* the only source of chance */
    /* `propose` may give up, with an infinite height, once the height is sure to pass this. */
    double ceiling;
    double allowance; /* the work after which `descend` should stop */

    double value, violation; /* as the objective would give; the violation is a sum, or 0 */
    /* What moves are judged by: the value, with any penalty or smoothing that guides them. */
    double height;
    /* What the call costs the budget, in evaluations, and so above 0. It should be in rough
     * proportion to time, but must not come from a clock. */
    double work;

    /* From the host, for `propose`: 1 more than a variable that the move should change, or 0 to
     * leave that to the plugin. It is always 0 without mo_moves_extension.aimed_by. */
    size_t aim;
} mo_move;

/* A walk is a point with all that makes its neighbours cheap to evaluate. It lives in `walk_size`
 * bytes of the host's, which checkpoints hold, so it has no pointers. With MO_PLUGIN_THREAD_SAFE,
 * calls on different walks may overlap. */
#define MO_EXTENSION_MOVES "mo.moves/1"
typedef struct mo_moves_extension {
    uint32_t size;
    size_t walk_size;
    const mo_stage *stages;
    size_t stage_count;
    /* Starts a walk at or near x, for moves of `here->stage`, and says how it stands. */
    void (*begin)(void *self, void *walk, const double *x, mo_move *here);
    /* Draws a move and says how the walk would stand after it. The walk stays at its point. */
    void (*propose)(void *self, void *walk, mo_move *move);
    /* Makes the move that was last proposed. */
    void (*keep)(void *self, void *walk);
    /* Writes the walk's point. It may come between `propose` and `keep`. */
    void (*read)(void *self, void *walk, double *x);
    /* After `begin`, makes moves until none improves or the allowance is spent, and says how the
     * walk stands. May be NULL. */
    void (*descend)(void *self, void *walk, mo_move *here);
    /* An MO_MOVE_... for each stage; may be NULL. */
    const uint32_t *kinds;
    /* Measures the walk's point, whenever `read` may come. May be NULL. */
    void (*gauge)(void *self, void *walk, mo_usage *usage);
    /* For each variable, the stage whose moves can be aimed at it; may be NULL. With it, a walk
     * must take the moves of every stage, whichever it began for. */
    const uint32_t *aimed_by;
} mo_moves_extension;

#ifdef __cplusplus
}
#endif

#endif
