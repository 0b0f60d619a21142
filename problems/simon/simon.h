/* The parts of the simon plugin. */
#ifndef MO_SIMON_H
#define MO_SIMON_H

#include "problems/simon/design.h"

typedef struct simon {
    const simon_table *table;
    simon_design exact;
    int checked_up_to;   /* the largest n that was enumerated, which may pass n-max */
    simon_design better; /* the best past n-max; its n is 0 unless it beats the exact one */
    double better_expected_n;
    double lower[2], upper[2];
} simon;

extern const mo_parameter simon_parameters[];

/* From the plugin's parameters and its spec file. Returns as mo_plugin.open does. */
int32_t simon_trial_read(const mo_host *host, simon_trial *trial);

size_t simon_table_size(int n_max);
/* Fills zeroed memory of that size. */
void simon_table_fill(simon_table *table, const simon_trial *trial);
/* No test on fewer patients meets both error rates. Above n_max if none within it does. */
int simon_fewest_patients(const simon_table *table);
/* Among designs of `fewest` patients or more. False if no feasible one has a value below `least`.
 */
bool simon_enumerate(const simon_table *table, int fewest, double least, simon_design *best);

void simon_report(void *self, const double *x, const mo_report *report);

#endif
