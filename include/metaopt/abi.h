/* The structures that pass between metaopt and a plugin. Plugins include plugin.h.
 *
 * The ABI only grows: each structure that may grow carries its size, fields are appended, and
 * neither side reads past the size that the other wrote. One without a size never changes. */
#ifndef METAOPT_ABI_H
#define METAOPT_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MO_ABI_VERSION 1

#define MO_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Whether a structure from the other side is new enough to hold `field`. */
#define MO_HAS(pointer, field)                                                                     \
    ((pointer)->size >= offsetof(__typeof__(*(pointer)), field) + sizeof((pointer)->field))

/* Values of mo_parameter.type. */
#define MO_TYPE_INTEGER 1U /* a whole number from `least` to `most` */
#define MO_TYPE_REAL 2U    /* a finite number from `least` to `most` */
#define MO_TYPE_CHOICE 3U  /* one of `choices`; as a number, its position from 0 */
#define MO_TYPE_TEXT 4U
#define MO_TYPE_FILE 5U /* the path of an input, whose hash the result records */

/* Bits of mo_parameter.flags. */
#define MO_PARAMETER_OPTIONAL 1U /* has no default and may be left out */
#define MO_PARAMETER_TUNABLE 2U  /* keeps its meaning if a policy changes it during a run */

#define MO_INTEGER_MOST 9007199254740991.0 /* 2^53 - 1, which any JSON reader holds */

/* A row of a parameter table. Validation, `describe` and the JSON result all read these. */
typedef struct mo_parameter {
    const char *name; /* lower case, with - between words */
    uint32_t type;
    uint32_t flags;
    const char *default_value; /* as a user would type it; NULL if there is none */
    double least, most;        /* both 0: any number */
    const char *choices;       /* "first|second" */
    const char *help;
} mo_parameter;

/* One of the problems in a plugin, chosen as NAME:VARIANT. */
typedef struct mo_variant {
    const char *name;
    const char *summary;
    const char *description; /* may be NULL */
} mo_variant;

/* Bits of mo_shape.kinds. */
#define MO_VARIABLE_REAL 0U
#define MO_VARIABLE_INTEGER 1U
#define MO_VARIABLE_LOG 2U /* searched by its logarithm, so that each decade is as likely */

/* Bits of mo_shape.flags. */
#define MO_SHAPE_NOISY 1U /* a point's value is a random draw; see mo_batch_seed */
#define MO_SHAPE_SLOW 2U  /* points take milliseconds or more: use every thread from the first */
#define MO_SHAPE_ROUTE 4U /* in the order, it matters which items are neighbours, as on a tour */
/* The integer variables outside the order are choices, such as of a machine, not amounts. */
#define MO_SHAPE_ASSIGNMENT 8U

/* In the order, item `before` comes anywhere ahead of item `after`. */
typedef struct mo_precedence {
    uint32_t before, after;
} mo_precedence;

/* What `open` says about the problem. The host zeroes it and sets `size`; what it points to must
 * last until `close`. */
typedef struct mo_shape {
    uint32_t size;
    uint64_t flags;

    size_t dimension;
    const double *lower, *upper; /* finite; equal where a variable is fixed */
    const char *const *names;    /* of the variables; may be NULL */
    const uint32_t *kinds;       /* of the variables; NULL if all are real */
    /* For each variable, "first|second|..." or NULL; may be NULL. A categorical variable is an
     * integer, its category's position from 0. */
    const char *const *categories;
    /* So many variables, from the first, are an order: they hold each item, counted from 0, once.
     * The host sets their bounds and kinds, and `dimension` if that is left 0. */
    size_t permuted;
    const mo_precedence *precedences; /* which every order keeps; may be NULL */
    size_t precedence_count;
    /* Constraints: first those that hold at or below 0, then those that hold at 0. */
    uint32_t inequalities, equalities;

    /* All that the objective reads, as one block. A device gets a copy of these bytes, so a plugin
     * with device code keeps no pointers in it. */
    const void *data;
    size_t data_size;
    size_t scratch; /* doubles of working space that each point needs in mo_batch.scratch */

    /* The budget where the user gives none; 0 for 10,000 evaluations a variable. */
    uint64_t usual_evaluations;
    /* About how long one evaluation takes, so that a campaign starts costly runs first; or 0. */
    double evaluation_seconds;
    /* Of a test function: the least possible value, and a point that has it. Each may be NULL. */
    const double *optimum, *optimal_point;
} mo_shape;

/* Values of mo_batch.simd. */
#define MO_SIMD_BASELINE 0U
#define MO_SIMD_AVX2 1U
#define MO_SIMD_AVX512 2U

#define MO_ELEMENT_DOUBLE 1U /* the value of mo_batch.element_type */
#define MO_NO_DEVICE (-1)
#define MO_TILE 8 /* the points in a lane-wise batch on the CPU, padding included */

/* Points to evaluate. Coordinate j of point i is x[i * point_stride + j * coordinate_stride].
 * Without MO_PLUGIN_LANEWISE, coordinate_stride is 1. With it, point_stride is 1, and on the CPU
 * x and values have MO_TILE lanes, of which those from `count` on are padding. */
typedef struct mo_batch {
    uint32_t size;
    uint32_t element_type;
    size_t count, dimension;
    const double *x;
    size_t point_stride, coordinate_stride;
    double *values; /* one a point, to fill; NaN or infinity marks the point as failed */
    /* Constraint k of point i, to fill, is values[(1 + k) * value_stride + i]. */
    size_t value_stride;
    uint32_t objectives, constraints; /* for each point; there is 1 objective */
    uint64_t first_evaluation; /* point i is evaluation number first_evaluation + i, from 1 */
    uint64_t noise_key;        /* from the run's seed; read it with mo_batch_seed */
    const void *data;          /* mo_shape.data, where the code runs */
    /* mo_shape.scratch doubles a point. Lane-wise, it has the strides of x; otherwise point i's
     * start at scratch + i * mo_shape.scratch. */
    double *scratch;
    uint32_t worker;       /* from 0; calls that overlap in time have different workers */
    uint32_t simd;         /* the widest instruction set to use */
    int32_t device;        /* the OpenMP device that holds the arrays above, or MO_NO_DEVICE */
    const int32_t *cancel; /* read it with mo_batch_cancelled */
    /* Ends the run at `point`: `return batch->fail(batch, i, ...)`. The points before it count. */
    int32_t (*fail)(const struct mo_batch *batch, size_t point, const char *format, ...)
        MO_PRINTF(3, 4);
    void *host_context;
} mo_batch;

/* The seed for point i of a noisy objective. It is below 2^31, which any language takes, and does
 * not recur within 2^31 evaluations of a run. */
static inline uint32_t mo_batch_seed(const mo_batch *batch, size_t i)
{
    const uint32_t mask = 0x7fffffffU;
    uint32_t seed = (uint32_t)(batch->noise_key + batch->first_evaluation + i) & mask;
    seed = ((seed ^ seed >> 16) * 0x45d9f3bU + (uint32_t)(batch->noise_key >> 32)) & mask;
    seed = (seed ^ seed >> 15) * 0x2c1b3c6dU & mask;
    return seed ^ seed >> 16;
}

/* Values of the level of a message. */
#define MO_MESSAGE_NOTE 0U
#define MO_MESSAGE_WARNING 1U

/* The host's services. The table lasts until `close`. `message` and `progress` may be called from
 * any thread; the rest are for `open`. Those that can fail have explained why when they return. */
typedef struct mo_host {
    uint32_t size;
    uint32_t variant; /* the position of the chosen variant in mo_plugin.variants, or 0 */
    /* A parameter's value, already checked: NaN and NULL where an optional one is absent. */
    double (*number)(const struct mo_host *host, const char *parameter);
    const char *(*text)(const struct mo_host *host, const char *parameter);
    /* Says what is wrong with the input: `return host->fail(host, ...)`. */
    int32_t (*fail)(const struct mo_host *host, const char *format, ...) MO_PRINTF(2, 3);
    void (*message)(const struct mo_host *host, uint32_t level, const char *format, ...)
        MO_PRINTF(3, 4);
    void (*progress)(const struct mo_host *host, const char *task, double fraction);
    /* Zeroed memory that the host frees after `close`, or NULL. */
    void *(*allocate)(const struct mo_host *host, size_t count, size_t item_size);
    /* Reads the named columns of a CSV file into rows of `count` numbers, which the host frees
     * after `close`. Returns them, or NULL. */
    const double *(*read_table)(const struct mo_host *host, const char *path,
                                const char *const *columns, size_t count, size_t *rows);
    /* Names an input that no MO_TYPE_FILE parameter does, so that its hash is recorded too. */
    int32_t (*uses_file)(const struct mo_host *host, const char *path);
    /* Calls body(context, i) for each i below `count`, on the host's threads and in no order. */
    void (*parallel_for)(const struct mo_host *host, size_t count,
                         void (*body)(void *context, size_t i), void *context);
    void *host_context;
} mo_host;

/* Takes a plugin's account of a point, which becomes `report` in the result. */
typedef struct mo_report {
    uint32_t size;
    void (*number)(const struct mo_report *report, const char *key, double value);
    void (*whole)(const struct mo_report *report, const char *key, int64_t value);
    void (*truth)(const struct mo_report *report, const char *key, int value);
    void (*text)(const struct mo_report *report, const char *key, const char *value);
    /* The keys up to the matching `end` go in a group, or in a list, whose items' keys are NULL. */
    void (*begin)(const struct mo_report *report, const char *key);
    void (*begin_list)(const struct mo_report *report, const char *key);
    void (*end)(const struct mo_report *report);
    /* A table or picture for --out, named without a folder. NULL if none is wanted. */
    void (*file)(const struct mo_report *report, const char *name, const void *bytes, size_t size);
    /* Lines for people, shown in place of the point and the keys. NULL if none are wanted. */
    void (*summary)(const struct mo_report *report, const char *text);
    /* Says why the account is incomplete. The run keeps its result, and ends as a failure. */
    void (*fail)(const struct mo_report *report, const char *format, ...) MO_PRINTF(2, 3);

    /* The search, for the record; NULL and 0 where the point is not from one. */
    const char *algorithm;
    uint64_t seed, evaluations;
    /* For each of some gains, the evaluation's number and then the best value. */
    const double *curve;
    size_t curve_count;
    void *host_context;
} mo_report;

#define MO_EXTENSION_REPORT "mo.report/1"
typedef struct mo_report_extension {
    uint32_t size;
    void (*write)(void *self, const double *x, const mo_report *report);
} mo_report_extension;

/* Bits of mo_plugin.flags. The host refuses a plugin with a bit that it does not know. */
#define MO_PLUGIN_THREAD_SAFE 1U /* `evaluate` may run in several threads at once */
#define MO_PLUGIN_LANEWISE 2U    /* `evaluate` takes a lane per point; see mo_batch */

/* The one symbol that a plugin exports, as `mo_plugin_entry`. MO_PLUGIN fills the first four. */
typedef struct mo_plugin {
    uint32_t abi_version;
    uint32_t size;
    uint16_t parameter_size, variant_size; /* the strides of the two tables */
    uint32_t is_device_module;
    uint64_t flags;
    const char *name;
    const char *summary;
    const char *description;        /* may be NULL */
    const char *example;            /* options that make a good first run; may be NULL */
    const mo_parameter *parameters; /* ends at a NULL name; may be NULL */
    const mo_variant *variants;     /* likewise */
    /* Fills `shape` and may set *self. Returns 0, or nonzero after explaining through the host. */
    int32_t (*open)(const mo_host *host, mo_shape *shape, void **self);
    /* Fills batch->values. Returns 0, or nonzero to end the run. */
    int32_t (*evaluate)(void *self, const mo_batch *batch);
    void (*close)(void *self); /* after a successful `open`; may be NULL */
    /* The table of the optional ability `id`, or NULL; may itself be NULL. */
    const void *(*extension)(void *self, const char *id);
    /* If not 0, a promise that every build with this number gives the same values, so that a
     * checkpoint saved with one may be resumed with another. */
    uint32_t revision;
    uint32_t reserved; /* 0 */
} mo_plugin;

#ifdef __cplusplus
}
#endif

#endif
