#include "algorithms/cmaes/distribution.h"

#include <string.h>

#include "algorithms/cmaes/cholesky.h"

/* In widths of the box. Beyond the first, the folds would make the sampling blind. */
#define WIDEST_DEVIATION 0.4
#define SHORTEST_DEVIATION 1e-15
#define LEAST_VARIANCE 1e-200

static double *sent_vector(const cmaes_distribution *self, size_t which)
{
    return self->sent + which * self->padded;
}

void cmaes_distribution_create(cmaes_distribution *self, mo_search *search, double sigma)
{
    mo_arena *arena = &search->backend->arena;
    size_t n = self->dimension;
    self->sent = mo_arena_host_array(arena, "mean", CMAES_SENT * self->padded, sizeof(double));
    self->step_path = mo_search_host_array(search, "step path", n, sizeof(double));
    self->variances = mo_search_host_array(search, "variances", n, sizeof(double));
    self->triangle =
        mo_search_host_array(search, "factor", self->diagonal ? 0 : n, n * sizeof(double));
    self->spare = mo_arena_host_array(arena, "factor", self->diagonal ? 0 : n, sizeof(double));
    if (!self->diagonal && search->backend->device != MO_NO_DEVICE)
        self->staging = mo_arena_host_array(
            arena, "factor", n, mo_backend_stride(search->backend, n, n) * sizeof(double));
    if (arena->status != MO_OK)
        return;
    static const char *const names[] = {"mean", "spread", "shape path"};
    for (size_t which = 0; which < CMAES_SENT; which++)
        mo_search_register(search, (mo_state){names[which], MO_STATE_HOST, sent_vector(self, which),
                                              n * sizeof(double), NULL});
    self->now.sigma = sigma;
    MO_SEARCH_REMEMBER(search, "distribution", self->now);
    for (size_t j = 0; j < n; j++)
        self->variances[j] = 1;
}

static double unfolded(double share)
{
    const double margin = CMAES_MARGIN;
    if (share < margin)
        return 2 * mo_sqrt(margin * share) - margin;
    return share > 1 - margin ? 1 + margin - 2 * mo_sqrt(margin * (1 - share)) : share;
}

void cmaes_distribution_centre(cmaes_distribution *self)
{
    const mo_search *search = self->search;
    double *mean = sent_vector(self, CMAES_MEAN);
    mo_arena_read(&search->backend->arena, mean, search->frame.best,
                  self->dimension * sizeof *mean);
    for (size_t j = 0; j < self->dimension; j++) {
        const mo_coding *coding = &search->codings[j];
        double width = coding->box_upper - coding->box_lower;
        mean[j] = width > 0 ? unfolded(mo_clamp((mean[j] - coding->box_lower) / width, 0, 1)) : 0.5;
    }
}

/* The paths must see the move that the mean made, or sigma would grow without end at a wall. It
 * counts as no longer than the move that was drawn, since it may cut across a narrow valley. */
static void take_in_mirroring(const cmaes_distribution *self, double *step, double *normal,
                              double *shift)
{
    size_t n = self->dimension;
    const double *spread = sent_vector(self, CMAES_SPREAD);
    double before = 0, after = 0;
    for (size_t j = 0; j < n; j++) {
        shift[j] /= spread[j];
        step[j] += shift[j];
    }
    for (size_t k = 0; k < n; k++) {
        const double *row = self->triangle + k * n;
        double part = self->diagonal ? shift[k] : shift[k] / row[k];
        for (size_t j = k + 1; !self->diagonal && j < n; j++)
            shift[j] -= part * row[j];
        before += normal[k] * normal[k];
        normal[k] += part;
        after += normal[k] * normal[k];
    }
    double scale = after > before ? mo_sqrt(before / after) : 1;
    for (size_t j = 0; j < n; j++) {
        step[j] *= scale;
        normal[j] *= scale;
    }
}

static void move_mean(const cmaes_distribution *self, double *step, double *normal, double *shift)
{
    double *mean = sent_vector(self, CMAES_MEAN);
    const double *spread = sent_vector(self, CMAES_SPREAD);
    bool is_mirrored = false;
    for (size_t j = 0; j < self->dimension; j++) {
        mean[j] += spread[j] * step[j] + shift[j];
        is_mirrored |= shift[j] != 0;
    }
    if (is_mirrored)
        take_in_mirroring(self, step, normal, shift);
}

double cmaes_distribution_follow(cmaes_distribution *self, double *fetched)
{
    const cmaes_rates *rates = &self->rates;
    double *step = fetched + CMAES_MEAN_STEP * self->padded;
    double *normal = fetched + CMAES_MEAN_NORMAL * self->padded;
    move_mean(self, step, normal, fetched + CMAES_MIRRORING * self->padded);
    double n = (double)self->dimension;
    double step_share = rates->step_path * (2 - rates->step_path);
    double shape_share = rates->shape_path * (2 - rates->shape_path);

    double squares = 0, gain = mo_sqrt(step_share * rates->effective);
    for (size_t j = 0; j < self->dimension; j++) {
        self->step_path[j] = (1 - rates->step_path) * self->step_path[j] + gain * normal[j];
        squares += self->step_path[j] * self->step_path[j];
    }
    self->now.path_length += step_share * (1 - self->now.path_length);
    /* While sigma is far too small, the path would stretch the covariance in its place. */
    bool steady = squares < n * self->now.path_length * (2 + 4 / (n + 1));

    double *path = sent_vector(self, CMAES_PATH);
    gain = steady ? mo_sqrt(shape_share * rates->effective) : 0;
    for (size_t j = 0; j < self->dimension; j++) {
        double scale = self->diagonal ? mo_sqrt(self->variances[j]) : 1;
        path[j] = (1 - rates->shape_path) * path[j] + gain * scale * step[j];
    }
    double expected = mo_sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    self->now.sigma *= mo_exp(
        mo_min(rates->step_path / rates->step_damping * (mo_sqrt(squares) / expected - 1), 1));
    self->now.generations++;
    return 1 - rates->rank_one * (steady ? 1 : 1 - shape_share) -
           rates->rank_mu * rates->total_weight;
}

void cmaes_distribution_adapt_diagonal(cmaes_distribution *self, const double *fetched, double kept)
{
    const double *squares = fetched + CMAES_SQUARED_STEPS * self->padded;
    const double *path = sent_vector(self, CMAES_PATH);
    for (size_t j = 0; j < self->dimension; j++)
        self->variances[j] =
            mo_max(kept + self->rates.rank_mu * squares[j], 0.25 * kept) * self->variances[j] +
            self->rates.rank_one * path[j] * path[j];
}

static void copy_triangle(mo_strided from, mo_strided to, size_t side)
{
    for (size_t i = 0; i < side; i++) {
        const double *source = from.data + i * from.point_stride;
        double *target = to.data + i * to.point_stride;
        if (from.stride == 1 && to.stride == 1)
            memcpy(target + i, source + i, (side - i) * sizeof *target);
        else
            for (size_t j = i; j < side; j++)
                target[j * to.stride] = source[j * from.stride];
    }
}

/* Where the host can reach a square matrix of the back end. */
static mo_strided within_reach(const cmaes_distribution *self, mo_matrix square)
{
    if (self->staging)
        square.data = self->staging;
    return mo_strided_of(self->search->backend, square);
}

static size_t bytes_of(const cmaes_distribution *self, mo_matrix square)
{
    return self->dimension * square.stride * sizeof(double);
}

void cmaes_distribution_send(const cmaes_distribution *self, mo_matrix square)
{
    mo_strided there = within_reach(self, square);
    copy_triangle((mo_strided){self->triangle, self->dimension, 1}, there, self->dimension);
    mo_arena_write(&self->search->backend->arena, square.data, there.data, bytes_of(self, square));
}

bool cmaes_distribution_factor(cmaes_distribution *self, mo_matrix covariance, mo_matrix factor)
{
    static cmaes_cholesky *const decompose[] = {MO_CPU_VARIANTS(cmaes_decompose)};
    mo_backend *backend = self->search->backend;
    size_t n = self->dimension;
    mo_strided there = within_reach(self, covariance);
    mo_arena_read(&backend->arena, there.data, covariance.data, bytes_of(self, covariance));
    copy_triangle(there, (mo_strided){self->triangle, n, 1}, n);
    uint32_t simd = backend->simd;
    while (simd > MO_SIMD_BASELINE && (size_t)2 << simd > n)
        simd--;
    if (!decompose[simd](self->triangle, self->variances, self->spare, n))
        return false;
    cmaes_distribution_send(self, factor);
    return true;
}

/* An integer keeps a chance of changing, however sure the search is (Marty and others 2024). */
static double least_deviation(const cmaes_distribution *self, size_t j)
{
    const mo_coding *coding = &self->search->codings[j];
    double width = coding->box_upper - coding->box_lower;
    double units = mo_min(self->rates.effective / (double)self->dimension, 0.2);
    if (width == 0) /* the logarithms of huge neighbours can be equal */
        return 0;
    if (!(coding->kind & MO_VARIABLE_LOG))
        return units / width;
    double share = mo_clamp(sent_vector(self, CMAES_MEAN)[j], 0, 1);
    return units / (width * mo_decode_share(*coding, share));
}

bool cmaes_distribution_spread(cmaes_distribution *self)
{
    double *spread = sent_vector(self, CMAES_SPREAD);
    double sigma = self->now.sigma, narrowest = WIDEST_DEVIATION * 1e9;
    bool moves = false, sound = true;
    for (size_t j = 0; j < self->dimension; j++) {
        const mo_coding *coding = &self->search->codings[j];
        double root = mo_sqrt(self->variances[j]);
        double deviation = mo_min(sigma * root, WIDEST_DEVIATION);
        narrowest = mo_min(narrowest, sigma * root);
        moves |= deviation > SHORTEST_DEVIATION && coding->lower < coding->upper;
        sound &= self->variances[j] > LEAST_VARIANCE && self->variances[j] < 1 / LEAST_VARIANCE;
        if (coding->kind & MO_VARIABLE_INTEGER)
            deviation = mo_max(deviation, least_deviation(self, j));
        spread[j] = self->diagonal ? deviation : deviation / root;
    }
    self->now.sigma *= mo_min(WIDEST_DEVIATION / narrowest, 1);
    return moves && sound;
}
