/* The batch decoder, for the host and for a device. */
#include "problems/dag/problem.h"

MO_INLINE void score(const dag_model *model, bool is_greedy, const double *x, double *scratch,
                     size_t point, double *value, size_t value_stride)
{
    dag_view view = dag_view_of(model);
    dag_board board =
        dag_board_at(&view, scratch + point * (dag_board_size(&view, is_greedy) / sizeof(double)));
    dag_figures figures = is_greedy ? dag_decode_order(&view, model->rule, x, board)
                                    : dag_decode_both(&view, x, board);
    *value = dag_value(&model->goal, figures);
    if (model->goal.deadline < DAG_NEVER) {
        value += value_stride;
        *value = dag_overrun(figures.makespan, model->goal.deadline);
    }
    if (model->goal.budget < DAG_NEVER)
        value[value_stride] = dag_overrun(figures.cost, model->goal.budget);
}

/* Both fill whichever constraints the shape has. */
#define SCORE_EACH(name, is_greedy)                                                                \
    MO_EACH_POINT(name, 0, constraints_of(batch),                                                  \
                  ((void)mo_dimension, score(mo_data, is_greedy, mo_x + i * mo_point_stride,       \
                                             mo_scratch, i, mo_values + i, mo_value_stride)))

static uint32_t constraints_of(const mo_batch *batch)
{
    return batch->constraints;
}

SCORE_EACH(score_orders, true)
SCORE_EACH(score_orders_with_devices, false)

int32_t dag_evaluate(void *self, const mo_batch *batch)
{
    const dag_problem *problem = self;
    return problem->model->places_greedily ? score_orders(self, batch)
                                           : score_orders_with_devices(self, batch);
}
