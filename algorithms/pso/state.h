#ifndef MO_PSO_STATE_H
#define MO_PSO_STATE_H

#include "algorithms/keep.h"

typedef struct pso_state {
    mo_frame frame;
    size_t population;
    mo_matrix position, velocity, own_best;
    mo_kept_scores scores;
    double *speed_limit; /* for each coordinate */

    bool ring;
    double w_start, w_end, c1, c2, v_max; /* constriction is folded into these */
    double straight_share;
    uint64_t pull_key, straight_key;
} pso_state;

#endif
