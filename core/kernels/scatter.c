/* Points drawn uniformly from the box. */
#include "core/kernels/draws.h"
#include "core/kernels/states.h"

MO_INLINE void scatter(const mo_scatter_state *state, mo_span span)
{
    const mo_frame *frame = &state->frame;
    mo_random stream = mo_coordinate_stream(frame, state->key, span);
    MO_EACH_ITEM (i, span) {
        mo_row x = mo_row_of(state->points, i);
        mo_draws draws = mo_draws_for_row(frame, &stream);
        MO_EACH_LANES (j, span) {
            mo_real lower = mo_lower(frame, j);
            mo_real drawn = lower + mo_uniform(&draws) * (mo_upper(frame, j) - lower);
            mo_put(x, j, mo_into_box(frame, j, drawn));
        }
    }
}
MO_KERNEL(mo_scatter_points, mo_scatter_state, scatter)
