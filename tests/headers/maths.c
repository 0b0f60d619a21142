/* The elementary functions against libm in long double, and each vector width against the scalar.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include <metaopt/lanes.h>
#include <metaopt/metaopt.h>
#include <metaopt/random.h>

#include "tests/support/tap.h"

enum { SAMPLES = 200000 };
#define LONG_PI 3.14159265358979323846264338327950288L

static const double special[] = {0,       -0.0,     1,        -1,         0.5,     -0.5,    2,
                                 -2,      3,        -3,       2.5,        1e-310,  -1e-310, DBL_MIN,
                                 DBL_MAX, -DBL_MAX, INFINITY, -INFINITY,  NAN,     709.7,   710,
                                 -745,    -746,     0x1p52,   0x1p53 + 2, 0x1p104, 1e22};
#define SPECIALS (sizeof special / sizeof *special)

static mo_random generator = {1, MO_STREAM_INCREMENT};

static double between(double low, double high)
{
    double fine = mo_random_uniform(&generator) * 0x1p-32;
    return low + (high - low) * (mo_random_uniform(&generator) + fine);
}

static double ulps(double got, long double exact)
{
    double rounded = (double)exact;
    if (isnan(rounded) || isinf(rounded))
        return (isnan(got) && isnan(rounded)) || got == rounded ? 0 : INFINITY;
    int exponent = 0;
    frexpl(exact, &exponent);
    if (exact == 0 || exponent < DBL_MIN_EXP)
        exponent = DBL_MIN_EXP;
    return (double)(fabsl(got - exact) / ldexpl(1, exponent - DBL_MANT_DIG));
}

#define CHECK_ULPS(got, exact, most, x)                                                            \
    CHECK_THAT(ulps(got, exact) <= (most), "%s at %a: %g ulps", #got, x, ulps(got, exact))

static void exp_and_log(void)
{
    for (size_t i = 0; i < SAMPLES + SPECIALS; i++) {
        double x = i < SPECIALS ? special[i] : between(-750, 712) / (i % 2 ? 1 : 700);
        CHECK_ULPS(mo_exp(x), expl(x), 1.5, x);
        x = i < SPECIALS ? x : exp(x);
        CHECK_ULPS(mo_log(x), logl(x), 1.5, x);
        CHECK_ULPS(mo_log10(x), log10l(x), 1.5, x);
    }
    CHECK(mo_exp(0.0) == 1 && mo_log(1.0) == 0);
}

static void sin_and_cos(void)
{
    for (int i = 0; i < SAMPLES; i++) {
        double x = between(-1, 1) * pow(2e8, between(-0.5, 1));
        if (i % 4 == 0)
            x = (double)(roundl(x / LONG_PI * 2) * LONG_PI / 2); /* the hardest to reduce */
        CHECK_ULPS(mo_sin(x), sinl(x), 3, x);
        CHECK_ULPS(mo_cos(x), cosl(x), 3, x);
    }
    for (size_t i = 0; i < SPECIALS; i++)
        CHECK(isfinite(special[i]) ? fabs(mo_sin(special[i])) <= 1 : isnan(mo_cos(special[i])));
}

static long double exact_sinpi(long double x)
{
    long double whole = roundl(x);
    return (fmodl(whole, 2) == 0 ? 1 : -1) * sinl(LONG_PI * (x - whole));
}

static void sinpi_and_cospi(void)
{
    for (size_t i = 0; i < SAMPLES + SPECIALS; i++) {
        double x = i < SPECIALS ? special[i] : between(-1, 1) * pow(1e17, between(-0.2, 1));
        CHECK_ULPS(mo_sinpi(x), exact_sinpi(x), 5, x);
        CHECK_ULPS(mo_cospi(x), exact_sinpi(fmodl(x, 2) + 0.5L), 5, x);
        CHECK_ULPS(mo_sinpi_squared(x), exact_sinpi(x) * exact_sinpi(x), 11, x);
    }
    CHECK(mo_cospi(0.0) == 1 && mo_cospi(1.0) == -1 && mo_sinpi(0.5) == 1);
}

static void powers(void)
{
    for (int i = 0; i < SAMPLES; i++) {
        double x = i % 2 ? between(0.7, 1.42) : exp(between(-40, 40));
        double y = i % 2 ? between(-2000, 2000) : between(-20, 20);
        CHECK_ULPS(mo_pow(x, y), powl(x, y), 2 + fabs(y) / 64, x);
    }
    for (size_t i = 0; i < SPECIALS * SPECIALS; i++) {
        double x = special[i / SPECIALS];
        double y = special[i % SPECIALS];
        double expected = pow(x, y);
        CHECK_THAT(ulps(mo_pow(x, y), expected) <= 2 + fmin(fabs(y), 1e3) / 64 &&
                       (isnan(expected) || !signbit(mo_pow(x, y)) == !signbit(expected)),
                   "pow(%g, %g) is %g, not %g", x, y, mo_pow(x, y), expected);
    }
}

static void inverses_and_tanh(void)
{
    for (size_t i = 0; i < SAMPLES + SPECIALS; i++) {
        double x = i < SPECIALS ? special[i] : between(-1, 1) * (i % 2 ? 1 : exp(between(-9, 9)));
        CHECK_ULPS(mo_atan(x), atanl(x), 5, x);
        CHECK_ULPS(mo_asin(x), asinl(x), 5, x);
        CHECK_ULPS(mo_acos(x), acosl(x), 5, x);
        CHECK_ULPS(mo_tanh(x), tanhl(x), 5, x);
        CHECK_ULPS(mo_floor(x), floorl(x), 0, x);
    }
}

static void rounding(void)
{
    for (size_t i = 0; i < 1000 + SPECIALS; i++) {
        double x = i < SPECIALS ? special[i] : 0.25 * ((double)i - 500);
        CHECK(isnan(x) ? isnan(mo_round(x)) : mo_bits(mo_round(x)) == mo_bits(nearbyint(x)));
    }
}

/* clang-format off */
#define EACH_EXPRESSION(X)                                                                         \
    X(0, mo_exp(a)) X(1, mo_log(a)) X(2, mo_sin(a)) X(3, mo_cos(a)) X(4, mo_sinpi(a))              \
    X(5, mo_cospi(a)) X(6, mo_pow(a, b)) X(7, mo_sqrt(a)) X(8, mo_round(a)) X(9, mo_min(a, b))     \
    X(10, mo_max(a, 1.0)) X(11, mo_clamp(a, -1.0, 2.0)) X(12, mo_select(a < b, a, 7.0))            \
    X(13, mo_abs(a)) X(14, mo_sinpi_squared(a)) X(15, mo_normal_from(0.5 + 0.25 * mo_sin(a), 0.3))
#define IN_SCRATCH(k, expression) MO_SET_SCRATCH(k, expression);
#define IN_ARRAY(k, expression) expected[k] = expression;
/* clang-format on */
enum { EXPRESSIONS = 16 };

MO_LANEWISE(all_functions, {
    mo_real a = MO_X(0);
    mo_real b = MO_X(1);
    EACH_EXPRESSION(IN_SCRATCH)
    return MO_SCRATCH(13);
})

static void check_lane(double a, double b, const double *results)
{
    double expected[EXPRESSIONS];
    EACH_EXPRESSION(IN_ARRAY)
    for (size_t k = 0; k < EXPRESSIONS; k++) {
        double got = results[k * MO_TILE];
        CHECK_THAT(isnan(got) ? isnan(expected[k]) : mo_bits(got) == mo_bits(expected[k]),
                   "expression %zu at %a, %a", k, a, b);
    }
}

static void lanes_give_the_scalar_bits(uint32_t simd)
{
    double x[2 * MO_TILE];
    double scratch[EXPRESSIONS * MO_TILE];
    double values[MO_TILE];
    mo_batch batch = {.count = MO_TILE,
                      .x = x,
                      .coordinate_stride = MO_TILE,
                      .scratch = scratch,
                      .values = values,
                      .simd = simd};
    for (int round = 0; round < 4000; round++) {
        for (int k = 0; k < 2 * MO_TILE; k++)
            x[k] = round % 2 ? special[mo_random_below(&generator, SPECIALS)]
                             : between(-1, 1) * exp(between(-3, 8));
        all_functions(NULL, &batch);
        for (int lane = 0; lane < MO_TILE; lane++)
            check_lane(x[lane], x[MO_TILE + lane], scratch + lane);
    }
}

int main(void)
{
    TEST(exp_and_log);
    TEST(sin_and_cos);
    TEST(sinpi_and_cospi);
    TEST(powers);
    TEST(inverses_and_tanh);
    TEST(rounding);
    const char *const sets[] = {"baseline", "avx2", "avx512"};
    bool available = true;
    for (uint32_t simd = 0; simd < 3; simd++) {
        if (available)
            lanes_give_the_scalar_bits(simd);
        else
            tap_skip("this CPU lacks it");
        tap_report("%s lanes give the scalar bits", sets[simd]);
        available &= strcmp(sets[simd], mo_simd_widest()) != 0;
    }
    return tap_finish();
}
