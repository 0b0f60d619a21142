#ifndef MO_CSO_STATE_H
#define MO_CSO_STATE_H

#include "algorithms/cso/shuffle.h"
#include "core/kernel.h"

typedef struct cso_state {
    mo_frame frame;
    cso_grid grid; /* its count is the population */
    mo_matrix position, velocity;
    mo_score *scores;
    uint32_t *rivals; /* each pair's winner, then its loser */
    mo_matrix moved;  /* the losers again, side by side, as the batch */
    const mo_score *moved_scores;
    double *mean;

    double phi;
    size_t mutants;
    double mutate_until;
    uint64_t pair_key, move_key, mean_key, mutation_key;
} cso_state;

#endif
