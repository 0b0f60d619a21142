#include "core/space.h"

#include <math.h>
#include <stdio.h>

#include "core/base/error.h"
#include "core/base/number.h"

/* Beyond this a double cannot hold the halves between whole numbers. */
#define INTEGER_MOST 0x1p51

static const char *labels_of(const mo_shape *shape, size_t j)
{
    return shape->categories ? shape->categories[j] : NULL;
}

static uint32_t kind_of(const mo_shape *shape, size_t j)
{
    return (shape->kinds ? shape->kinds[j] : 0) | (labels_of(shape, j) ? MO_VARIABLE_INTEGER : 0);
}

mo_coding mo_coding_of(const mo_shape *shape, size_t j)
{
    if (j < shape->permuted)
        return (mo_coding){MO_VARIABLE_REAL, 0, 1, 0, 1};
    mo_coding coding = {kind_of(shape, j), shape->lower[j], shape->upper[j], 0, 0};
    double margin = coding.kind & MO_VARIABLE_INTEGER ? 0.5 : 0;
    coding.box_lower = coding.lower - margin;
    coding.box_upper = coding.upper + margin;
    if (coding.kind & MO_VARIABLE_LOG) {
        coding.box_lower = mo_log(coding.box_lower);
        coding.box_upper = mo_max(mo_log(coding.box_upper), coding.box_lower);
    }
    return coding;
}

bool mo_space_is_coded(const mo_shape *shape)
{
    for (size_t j = 0; j < shape->dimension; j++)
        if (kind_of(shape, j) != MO_VARIABLE_REAL)
            return true;
    return false;
}

void mo_encode_point(const mo_shape *shape, const double *x, double *coded)
{
    size_t items = shape->permuted;
    for (size_t place = 0; place < items; place++)
        if (x[place] >= 0 && x[place] < (double)items) /* a plugin's moves may be at fault */
            coded[(size_t)x[place]] = mo_key_of_place(place, items);
    for (size_t j = items; j < shape->dimension; j++)
        coded[j] = mo_encode(mo_coding_of(shape, j), x[j]);
}

void mo_decode_point(const mo_shape *shape, const mo_order *order, const double *coded, double *x,
                     uint64_t *words)
{
    if (order->items > 0)
        mo_order_decode(*order, coded, 1, x, 1, (mo_order_space){words, 1});
    for (size_t j = order->items; j < shape->dimension; j++)
        x[j] = mo_decode(mo_coding_of(shape, j), coded[j]);
}

bool mo_draw_point(mo_arena *arena, const mo_shape *shape, const mo_order *order, mo_random *random,
                   double *x)
{
    double *keys = mo_arena_host_array(arena, "keys", order->items, sizeof *keys);
    uint64_t *words = mo_arena_host_array(arena, "order", 2 * order->items, sizeof *words);
    if (!keys || !words)
        return false;
    for (size_t item = 0; item < order->items; item++)
        keys[item] = mo_random_uniform(random);
    mo_order_decode(*order, keys, 1, x, 1, (mo_order_space){words, 1});
    for (size_t j = order->items; j < shape->dimension; j++)
        x[j] = mo_decode_share(mo_coding_of(shape, j), mo_random_uniform(random));
    return true;
}

static mo_status blame(const mo_shape *shape, size_t j, mo_error *error)
{
    if (shape->names && shape->names[j])
        mo_error_prepend(error, "variable %s ", shape->names[j]);
    else
        mo_error_prepend(error, "variable x%zu ", j + 1);
    return MO_ERROR_INPUT;
}

static bool is_whole(double x)
{
    return x == floor(x) && fabs(x) <= INTEGER_MOST;
}

static double last_category(const char *labels)
{
    double last = 0;
    for (; *labels; labels++)
        last += *labels == '|';
    return last;
}

static const char *fault_of_bounds(const mo_shape *shape, size_t j)
{
    double lower = shape->lower[j];
    double upper = shape->upper[j];
    uint32_t kind = kind_of(shape, j);
    if (!isfinite(lower) || !isfinite(upper))
        return "both must be finite";
    if (lower > upper)
        return "the lower must not be above the upper";
    if (kind & ~(MO_VARIABLE_INTEGER | MO_VARIABLE_LOG))
        return "its kind needs a newer metaopt";
    if (kind & MO_VARIABLE_INTEGER && !(is_whole(lower) && is_whole(upper)))
        return "an integer's must be whole, and within 2^51 of 0";
    if (kind & MO_VARIABLE_LOG && lower <= 0)
        return "on a log scale both must be above 0";
    if (labels_of(shape, j) && (lower < 0 || upper > last_category(labels_of(shape, j))))
        return "they must be positions among its categories, from 0";
    return isfinite(upper - lower) ? NULL : "the distance between them overflows; narrow them";
}

mo_status mo_space_check(const mo_shape *shape, mo_error *error)
{
    for (size_t j = 0; j < shape->dimension; j++) {
        const char *fault = fault_of_bounds(shape, j);
        if (!fault)
            continue;
        mo_error_format(error, "has the bounds %s and %s; %s",
                        mo_number_exact(shape->lower[j]).text,
                        mo_number_exact(shape->upper[j]).text, fault);
        return blame(shape, j, error);
    }
    return mo_order_check(shape, error);
}

static mo_status check_variables(const mo_shape *shape, const double *x, bool only_categories,
                                 mo_error *error)
{
    for (size_t j = 0; j < shape->dimension; j++) {
        if (only_categories && !labels_of(shape, j))
            continue;
        bool integer = kind_of(shape, j) & MO_VARIABLE_INTEGER;
        if (x[j] >= shape->lower[j] && x[j] <= shape->upper[j] && (!integer || is_whole(x[j])))
            continue;
        mo_error_format(error, "must be a %snumber from %s to %s, not %s", integer ? "whole " : "",
                        mo_number_exact(shape->lower[j]).text,
                        mo_number_exact(shape->upper[j]).text, mo_number_exact(x[j]).text);
        if (labels_of(shape, j))
            mo_error_append(error, "; a category is given by its position");
        return blame(shape, j, error);
    }
    return MO_OK;
}

mo_status mo_space_check_point(const mo_shape *shape, const double *x, mo_error *error)
{
    mo_status status = check_variables(shape, x, false, error);
    return status == MO_OK && shape->permuted > 0 ? mo_order_check_point(shape, x, error) : status;
}

mo_status mo_space_check_indices(const mo_shape *shape, const double *x, mo_error *error)
{
    if (mo_space_is_discrete(shape))
        return mo_space_check_point(shape, x, error);
    return shape->categories ? check_variables(shape, x, true, error) : MO_OK;
}
