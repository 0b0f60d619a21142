/* Every figure and sentence of the report, worked out once for all of its forms. */
#ifndef MO_DOSE_STUDY_H
#define MO_DOSE_STUDY_H

#include "problems/dose/output/table.h"

/* The JSON and the page have the tables before DOSE_OUTCOMES. The rest are the pictures' data. */
typedef enum dose_topic {
    DOSE_DESIGN,
    DOSE_TARGETS,
    DOSE_COMPARISONS,
    DOSE_ALLOCATIONS,
    DOSE_WRONG_GUESSES,
    DOSE_COSTS,
    DOSE_CRITERIA,
    DOSE_OUTCOMES,
    DOSE_SENSITIVITY,
    DOSE_MISJUDGED_EFFICIENCY,
    DOSE_MISJUDGED_TOXICITY,
    DOSE_TRADE_OFF,
    DOSE_SEARCH,
    DOSE_TOPICS
} dose_topic;

enum { DOSE_MOST_AIMS = DOSE_MOST_PARTS + 2, DOSE_MOST_LINES = DOSE_MOST_AIMS + 6 };
enum { DOSE_PATIENTS_COLUMN = 2 }; /* of DOSE_DESIGN */

typedef struct dose_name {
    char text[40];
} dose_name;

/* A dose worth estimating, under the guess. */
typedef struct dose_aim {
    dose_part part;
    double dose;
} dose_aim;

typedef struct dose_line {
    const char *label;
    char text[640];
} dose_line;

typedef struct dose_lines {
    size_t count;
    dose_line lines[DOSE_MOST_LINES];
} dose_lines;

typedef struct dose_study {
    const dose_problem *problem;
    const dose_spec *spec;
    const dose_solution *solution;
    const dose_design *searched;
    const mo_report *report;

    dose_design trial; /* in whole patients, if the spec has any */
    double bound, search_efficiency, trial_efficiency, separation;
    int spare_doses; /* in the trial, beyond the parameters of one curve */
    dose_aim aims[DOSE_MOST_AIMS];
    size_t aim_count;

    char id[104], unit[104]; /* with no control characters */
    dose_name headings[DOSE_MOST_PARAMETERS], part_names[2];
    dose_lines inputs, findings, warnings;
    dose_line verdict, caution; /* the caution may be empty */

    dose_table tables[DOSE_TOPICS]; /* those that do not apply have no rows */
} dose_study;

/* Each fills its share of a study, and may rely on those before it. */
void dose_study_design(dose_study *study);
void dose_study_comparisons(dose_study *study);
void dose_study_alternatives(dose_study *study);
void dose_study_wrong_guesses(dose_study *study);
void dose_study_words(dose_study *study);
/* Only the pictures need these. */
void dose_study_curves(dose_study *study);
void dose_study_misjudgements(dose_study *study);
void dose_study_trade_off(dose_study *study);

dose_name dose_part_name(dose_part part);
/* The first aim with this target, or NULL. */
const dose_aim *dose_study_aim(const dose_study *study, dose_target target);

void dose_write_json(const dose_study *study, const mo_report *report);
/* Each takes a dose_study. */
void dose_print_summary(FILE *file, const void *subject);
void dose_print_page(FILE *file, const void *subject);
bool dose_has_picture(const dose_study *study, dose_topic topic);
void dose_write_picture(const dose_study *study, dose_topic topic, FILE *file);

#endif
