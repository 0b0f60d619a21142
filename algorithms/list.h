/* The algorithms that users can name, in the order in which they are listed. */
#ifndef MO_ALGORITHMS_LIST_H
#define MO_ALGORITHMS_LIST_H

#include "core/algorithm.h"

#define MO_EACH_ALGORITHM(X)                                                                       \
    X(mo_auto)                                                                                     \
    X(mo_cmaes)                                                                                    \
    X(mo_lshade)                                                                                   \
    X(mo_pso)                                                                                      \
    X(mo_cso)                                                                                      \
    X(mo_cso_ma)                                                                                   \
    X(mo_woa)                                                                                      \
    X(mo_worl)                                                                                     \
    X(mo_aco)                                                                                      \
    X(mo_maco)                                                                                     \
    X(mo_wwo)                                                                                      \
    X(mo_aco_wwo)                                                                                  \
    X(mo_smo)                                                                                      \
    X(mo_ga)                                                                                       \
    X(mo_anneal)                                                                                   \
    X(mo_random_search)

#define MO_DECLARE_ALGORITHM(name) extern const mo_algorithm name;
MO_EACH_ALGORITHM(MO_DECLARE_ALGORITHM)

/* What those names stand for on orders and assignments. */
extern const mo_algorithm mo_discrete_aco;
extern const mo_algorithm mo_discrete_auto;
extern const mo_algorithm mo_discrete_ga;
extern const mo_algorithm mo_discrete_wwo;

/* Only parts of others. The scan starts from the best point, and takes about this many points for
 * each variable. */
extern const mo_algorithm mo_newton, mo_axis_scan;
enum { MO_SCAN_SAMPLES = 200 };

/* The revisions that two forms share. */
enum { MO_ACO_REVISION = 4 };
enum { MO_AUTO_REVISION = 2 };
enum { MO_GA_REVISION = 3 };
enum { MO_WWO_REVISION = 3 };

#endif
