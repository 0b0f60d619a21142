/* A campaign's runs in the formats that other programs read; see docs/campaign-logs.md. */
#ifndef MO_CAMPAIGN_LOGS_EXPORT_H
#define MO_CAMPAIGN_LOGS_EXPORT_H

#include <math.h>
#include <stdio.h>

#include "campaign/store/store.h"

/* NaN if it is unknown. A plugin's is its least value, which says nothing of the greatest. */
static inline double exported_optimum(const campaign_case *of)
{
    return case_maximises(of) && !of->problem->imported ? NAN : of->problem->optimum;
}

/* Without `timings`, the same runs give the same bytes. */
mo_status export_csv(campaign_store *store, bool timings, FILE *file, mo_error *error);

typedef struct log_format log_format;
extern const log_format coco_format, ioh_format;

/* Runs, by what became of them. */
typedef struct export_tally {
    uint64_t written, unfinished, without_trace, without_optimum;
    uint64_t noisy; /* of those written */
} export_tally;

/* Makes a folder with one inside it for each algorithm, or replaces an earlier export's. */
mo_status export_logs(campaign_store *store, const log_format *format, const char *path,
                      export_tally *tally, mo_error *error);

#endif
