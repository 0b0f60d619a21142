/* From the descriptions in read.h to imported subjects. Their names stay mere text. */
#ifndef MO_CAMPAIGN_LOGS_SUBJECTS_H
#define MO_CAMPAIGN_LOGS_SUBJECTS_H

#include "campaign/store/store.h"

/* These add one to the plan. A `name` that is not NULL replaces its name and label. */
mo_status subject_add_algorithm(campaign_store *store, const json_t *described, const char *name,
                                campaign_plan *plan, mo_error *error);
/* What the description lacks comes from the same problem among `ours`, if it is there. */
mo_status subject_add_problem(campaign_store *store, const json_t *described,
                              const campaign_subjects *ours, campaign_plan *plan, mo_error *error);

/* For a plan from another database, what those two do: an imported subject takes what the store
 * knows of it already, and is refused if it says otherwise. */
mo_status subjects_agree_with_earlier(campaign_store *store, campaign_plan *plan, mo_error *error);

#endif
