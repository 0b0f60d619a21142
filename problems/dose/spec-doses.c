/* The keys that list doses: the range, the strengths, least weights and a design to compare. */
#include <math.h>
#include <string.h>

#include "core/base/number.h"
#include "problems/dose/doses.h"
#include "problems/dose/spec-keys.h"

int32_t spec_read_range(spec_reader *in, json_t *value)
{
    dose_spec *spec = in->spec;
    json_t *ends = json_is_number(value) ? value : spec_list(in, value, ",: ");
    if (!ends)
        return 1;
    if (json_array_size(ends) != 2)
        return SPEC_FAIL(in, "give the lowest and the highest dose, as in 0,10, not '%s'%s",
                         json_file_show(value).text, spec_comma_advice(value));
    if (spec_number(in, json_array_get(ends, 0), "the lowest dose", &spec->low) ||
        spec_number(in, json_array_get(ends, 1), "the highest dose", &spec->high))
        return 1;
    if (spec->low >= spec->high)
        return SPEC_FAIL(in, "the lowest dose, %s, must be below the highest, %s",
                         mo_number_exact(spec->low).text, mo_number_exact(spec->high).text);
    return isfinite(spec->high - spec->low) ? 0
                                            : SPEC_FAIL(in, "it is too wide; use a larger unit");
}

int32_t spec_read_levels(spec_reader *in, json_t *value)
{
    json_t *list = spec_list(in, value, ", ");
    if (!list)
        return 1;
    size_t count = json_array_size(list);
    double *levels = in->host->allocate(in->host, count + 1, sizeof *levels);
    if (!levels)
        return 1;
    bool is_rising = true;
    for (size_t i = 0; i < count; i++) {
        if (spec_number(in, json_array_get(list, i), "a dose", &levels[i]))
            return 1;
        is_rising = is_rising && (i == 0 || levels[i - 1] < levels[i]);
    }
    size_t distinct = dose_sort_distinct(levels, count);
    if (distinct == 0 || distinct > DOSE_MOST_LEVELS)
        return SPEC_FAIL(in, "give from 1 to %d doses, not %zu", DOSE_MOST_LEVELS, distinct);
    /* Disorder is the only sign that 0,5,1,1,5 meant three doses. */
    const char *text = json_string_value(value);
    if (!is_rising && text && !strchr(text, '.') && strchr(text, ','))
        in->host->message(in->host, MO_MESSAGE_WARNING,
                          "dose-levels is out of order, and was read as %zu whole doses%s",
                          distinct, spec_comma_advice(value));
    in->spec->levels = levels;
    in->spec->level_count = distinct;
    return 0;
}

/* Adds to the dose's weight if the design has it already. */
static int32_t add_dose(spec_reader *in, dose_design *design, size_t most, double dose,
                        double weight)
{
    return dose_design_add(design, dose, weight) && design->count <= most
               ? 0
               : SPEC_FAIL(in, "give at most %zu different doses", most);
}

static int32_t pin(spec_reader *in, const json_t *stated_dose, const json_t *stated_weight)
{
    dose_design *pinned = &in->spec->pinned;
    size_t before = pinned->count;
    double dose = 0;
    double weight = 0;
    if (spec_number(in, stated_dose, "a dose", &dose) ||
        spec_fraction(in, stated_weight, "a dose's least share of the patients", &weight) ||
        add_dose(in, pinned, DOSE_MOST_PINNED, dose, weight))
        return 1;
    return pinned->count > before
               ? 0
               : SPEC_FAIL(in, "the dose %s is given twice; keep one", mo_number_exact(dose).text);
}

static int32_t pin_pairs(spec_reader *in, json_t *value)
{
    json_t *list = spec_list(in, value, ",");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        json_t *pair = json_is_string(item) ? spec_split(in, json_string_value(item), ":=") : item;
        if (!pair)
            return 1;
        if (json_array_size(pair) != 2)
            return SPEC_FAIL(in, "'%s' is not a dose with its least weight, as in 0:0.2,5:0.1%s",
                             json_file_show(item).text, spec_comma_advice(value));
        if (pin(in, json_array_get(pair, 0), json_array_get(pair, 1)))
            return 1;
    }
    return !list;
}

int32_t spec_read_min_weights(spec_reader *in, json_t *value)
{
    if (!json_is_object(value) && pin_pairs(in, value))
        return 1;
    const char *key = NULL;
    json_t *weight = NULL;
    json_object_foreach (value, key, weight) {
        json_t *dose = spec_keep(in, json_string_nocheck(key));
        if (!dose || pin(in, dose, weight))
            return 1;
    }
    double sum = 0;
    for (size_t i = 0; i < in->spec->pinned.count; i++)
        sum += in->spec->pinned.weights[i];
    const double rounding = 1e-12; /* 0.7 + 0.2 + 0.1 falls just short of 1 */
    if (sum < 1 - rounding)
        return 0;
    return SPEC_FAIL(in,
                     "the least weights sum to %s, which leaves no patients to place; keep the sum "
                     "below 1, or assess a fixed design with compare",
                     mo_number_rounded(sum, 6).text);
}

static int32_t add_compared(spec_reader *in, double dose, double weight, double *sum)
{
    return spec_check_weight(in, weight, sum) ||
           (weight > 0 && add_dose(in, &in->spec->compare, DOSE_MOST_DOSES, dose, weight));
}

static int32_t read_compared_file(spec_reader *in, const char *path, double *sum)
{
    spec_column columns[] = {{"dose", "doses", .takes_unit = true},
                             {"weight", "weights", .takes_unit = true},
                             {"patients", .takes_unit = true}};
    if (spec_find_columns(in, path, columns, sizeof columns / sizeof *columns, &(size_t){0}))
        return 1;
    /* Patients come before weights, but an exact name before one with a unit. */
    bool by_weight =
        !columns[2].found || (*columns[2].unit && columns[1].found && !*columns[1].unit);
    const char *names[] = {columns[0].found, columns[by_weight ? 1 : 2].found};
    if (!names[0] || !names[1])
        return SPEC_FAIL(in, "%s needs a header that names 'dose', and 'weight' or 'patients'",
                         path);
    const char *unit = in->spec->unit;
    if (unit && *unit && *columns[0].unit && strcasecmp(unit, columns[0].unit) != 0)
        return SPEC_FAIL(
            in, "%s gives its doses in '%s', but unit is '%s'; convert them, or spell both alike",
            path, columns[0].unit, unit);
    size_t rows = 0;
    const double *cells = in->host->read_table(in->host, path, names, 2, &rows);
    if (!cells)
        return 1;
    int32_t failed = 0;
    for (size_t i = 0; i < rows && !failed; i++)
        failed = add_compared(in, cells[2 * i], cells[2 * i + 1], sum);
    if (!failed && !spec_check_sum(in, *sum))
        return 0;
    mo_error_prepend(&in->error, "%s, column '%s': ", path, names[1]);
    return 1;
}

static int32_t read_compared_lists(spec_reader *in, json_t *value, double *sum)
{
    if (json_file_check_keys(value, "doses|weights|patients", "", &in->error))
        return 1;
    json_t *doses = json_file_member(value, "doses");
    json_t *patients = json_file_member(value, "patients");
    json_t *weights = patients ? patients : json_file_member(value, "weights");
    if (json_array_size(doses) == 0 || json_array_size(weights) != json_array_size(doses))
        return SPEC_FAIL(in, "give a CSV file, or an object with the list 'doses' and as many "
                             "'weights' or 'patients'");
    for (size_t i = 0; i < json_array_size(doses); i++) {
        double dose = 0;
        double weight = 0;
        if (spec_number(in, json_array_get(doses, i), "a dose", &dose) ||
            spec_number(in, json_array_get(weights, i), "a weight", &weight) ||
            add_compared(in, dose, weight, sum))
            return 1;
    }
    return spec_check_sum(in, *sum);
}

int32_t spec_read_compare(spec_reader *in, json_t *value)
{
    double sum = 0;
    if (json_is_string(value)) {
        const char *path = spec_path(in, json_string_value(value));
        if (!path || read_compared_file(in, path, &sum))
            return 1;
    } else if (read_compared_lists(in, value, &sum)) {
        return 1;
    }
    for (size_t i = 0; i < in->spec->compare.count; i++)
        in->spec->compare.weights[i] /= sum;
    return 0;
}
