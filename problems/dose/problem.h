/* A problem's insides, for the files that find and judge its designs. */
#ifndef MO_DOSE_PROBLEM_H
#define MO_DOSE_PROBLEM_H

#include "problems/dose/criterion.h"
#include "problems/dose/design.h"
#include "problems/dose/doses.h"

/* Rising doses. */
typedef struct dose_grid {
    double *doses;
    size_t count;
} dose_grid;

struct dose_problem {
    dose_spec spec;
    double top;
    dose_criterion *criterion;
    size_t criterion_size;
    dose_grid coarse, fine; /* over the range, whether or not there are levels */
    bool may_be_singular;   /* every part is a c criterion */
};

/* Even steps, with more beside both ends and wherever a guess's chances change. */
dose_grid dose_grid_make(const dose_spec *spec, double top, bool fine);

/* Equal weights on admissible doses from end to end, which estimate whatever any design can. */
void dose_design_spread(const dose_problem *problem, dose_design *design);

/* The whole cohorts that a dose needs for its least weight: one even for none. */
static inline double dose_least_cohorts(double weight, double cohorts)
{
    return mo_max(-mo_floor(1e-9 - weight * cohorts), 1);
}
/* With fewer, no design estimates what the criterion asks. */
size_t dose_fewest_doses(const dose_problem *problem);
/* The least weight that the spec demands at a dose, or 0. */
double dose_least_weight(const dose_problem *problem, double dose);

/* Takes one patient's information, weighted, from the factors f into an upper triangle R: R'R
 * grows by it. */
void dose_absorb_patient(const dose_criterion *criterion, double triangle[4][4], const double f[4],
                         double weight);
/* Nudges a singular design's free doses until its targets are estimable to the last digits. */
void dose_make_estimable(const dose_problem *problem, dose_design *design);

#endif
