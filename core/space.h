/* Between a problem's variables and the real box that algorithms search. An integer takes a unit
 * interval round each of its values, so that the ends are as likely as the rest; a log-scaled
 * variable is searched by its logarithm; an order, by the keys of order.h. */
#ifndef MO_SPACE_H
#define MO_SPACE_H

#include <metaopt/metaopt.h>

#include "core/order.h"

typedef struct mo_coding {
    uint32_t kind;               /* MO_VARIABLE_... */
    double lower, upper;         /* the variable's */
    double box_lower, box_upper; /* in the search */
} mo_coding;

mo_coding mo_coding_of(const mo_shape *shape, size_t j);
/* Whether any variable is other than plainly real. */
bool mo_space_is_coded(const mo_shape *shape);

static inline bool mo_space_is_discrete(const mo_shape *shape)
{
    return shape->permuted > 0 || shape->flags & MO_SHAPE_ASSIGNMENT;
}

MO_INLINE double mo_encode(mo_coding coding, double value)
{
    double coded = coding.kind & MO_VARIABLE_LOG ? mo_log(value) : value;
    return mo_clamp(coded, coding.box_lower, coding.box_upper);
}

MO_INLINE double mo_decode(mo_coding coding, double coded)
{
    /* exp(log(bound)) may miss the bound by a digit. */
    if (coded <= coding.box_lower || coded >= coding.box_upper)
        return coded <= coding.box_lower ? coding.lower : coding.upper;
    double value = coding.kind & MO_VARIABLE_LOG ? mo_exp(coded) : coded;
    /* Adding 0 turns -0 into 0. */
    value = coding.kind & MO_VARIABLE_INTEGER ? mo_round(value) + 0.0 : value;
    return mo_clamp(value, coding.lower, coding.upper);
}

/* The value a share, from 0 to 1, of the way across the box. */
MO_INLINE double mo_decode_share(mo_coding coding, double share)
{
    return mo_decode(coding, coding.box_lower + share * (coding.box_upper - coding.box_lower));
}

/* Whole points, on the host, that do not overlap. `words` has room for twice the order's items. */
void mo_encode_point(const mo_shape *shape, const double *x, double *coded);
void mo_decode_point(const mo_shape *shape, const mo_order *order, const double *coded, double *x,
                     uint64_t *words);
/* One drawn uniformly from the box, with working space from the arena; false if that fails. */
bool mo_draw_point(mo_arena *arena, const mo_shape *shape, const mo_order *order, mo_random *random,
                   double *x);

/* Refuses variables that cannot be searched, or a point that is not one of theirs, by name. */
mo_status mo_space_check(const mo_shape *shape, mo_error *error);
mo_status mo_space_check_point(const mo_shape *shape, const double *x, mo_error *error);
/* Only the variables that a plugin may use as indices: orders, assignments and categories. */
mo_status mo_space_check_indices(const mo_shape *shape, const double *x, mo_error *error);

/* In memory of the back end: coordinate j of point i is data[i * point_stride + j * stride]. */
typedef struct mo_strided {
    double *data;
    size_t point_stride, stride;
} mo_strided;

/* Copies `count` points, and decodes them on the way unless `codings` is NULL. */
void mo_convert_points(mo_strided from, mo_strided to, size_t count, size_t dimension,
                       const mo_coding *codings, int device);
/* Decodes the orders that those points start with. `words` has room for twice the items, for
 * each point on a device and for each thread otherwise. */
void mo_convert_orders(mo_strided from, mo_strided to, size_t count, mo_order order,
                       uint64_t *words, int device, int threads);

#endif
