/* The mean and the range of each coordinate over a population. Block b holds the rows b,
 * b + blocks, ..., and blocks are combined in order, so the bits never depend on the threads. */
#include "core/kernels/states.h"
#include "core/kernels/variant.h"

MO_INLINE void add_row(mo_row sum, mo_row row, mo_span span)
{
    MO_EACH_LANES (j, span)
        mo_put(sum, j, mo_get(sum, j) + mo_get(row, j));
}

MO_INLINE void sum_blocks(const mo_columns_state *state, mo_span span)
{
    mo_matrix points = state->points[span.now.turn];
    MO_EACH_ITEM (block, span) {
        mo_row sum = mo_row_of(state->partial[0], block);
        mo_copy_row(sum, mo_row_of(points, block), span);
        for (size_t i = block + state->blocks; i < state->rows; i += state->blocks)
            add_row(sum, mo_row_of(points, i), span);
    }
}
MO_KERNEL(mo_sum_blocks, mo_columns_state, sum_blocks)

MO_INLINE void finish_mean(const mo_columns_state *state, mo_span span)
{
    mo_row mean = mo_vector_row(state->result[0]);
    mo_copy_row(mean, mo_row_of(state->partial[0], 0), span);
    for (size_t block = 1; block < state->blocks; block++)
        add_row(mean, mo_row_of(state->partial[0], block), span);
    MO_EACH_LANES (j, span)
        mo_put(mean, j, mo_get(mean, j) / (double)state->rows);
}
MO_KERNEL(mo_finish_mean, mo_columns_state, finish_mean)

/* The range of the rows first, first + step, ... below `rows`. */
MO_INLINE void find_range(mo_row least, mo_row greatest, mo_matrix lows, mo_matrix highs,
                          size_t first, size_t step, size_t rows, mo_span span)
{
    mo_copy_row(least, mo_row_of(lows, first), span);
    mo_copy_row(greatest, mo_row_of(highs, first), span);
    for (size_t i = first + step; i < rows; i += step) {
        mo_row low = mo_row_of(lows, i);
        mo_row high = mo_row_of(highs, i);
        MO_EACH_LANES (j, span) {
            mo_put(least, j, mo_min(mo_get(low, j), mo_get(least, j)));
            mo_put(greatest, j, mo_max(mo_get(high, j), mo_get(greatest, j)));
        }
    }
}

MO_INLINE void range_blocks(const mo_columns_state *state, mo_span span)
{
    mo_matrix points = state->points[span.now.turn];
    MO_EACH_ITEM (block, span)
        find_range(mo_row_of(state->partial[0], block), mo_row_of(state->partial[1], block), points,
                   points, block, state->blocks, state->rows, span);
}
MO_KERNEL(mo_range_blocks, mo_columns_state, range_blocks)

MO_INLINE void finish_range(const mo_columns_state *state, mo_span span)
{
    find_range(mo_vector_row(state->result[0]), mo_vector_row(state->result[1]), state->partial[0],
               state->partial[1], 0, 1, state->blocks, span);
}
MO_KERNEL(mo_finish_range, mo_columns_state, finish_range)
