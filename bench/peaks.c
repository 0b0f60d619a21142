/* What one core can do at best. Prints its vector operations a nanosecond with AVX2, its
 * instructions of any kind a nanosecond, and the bytes a nanosecond that it streams from memory. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SECONDS = 20, TURNS = 100000, REPEATS = 16, STREAMED = 1 << 24 };

#define TIMES_4(text) text text text text
#define REPEATED(text) TIMES_4(TIMES_4(text))
#define PRODUCT_AND_SUM "vmulpd %%ymm0, %%ymm0, %%ymm1; vaddpd %%ymm0, %%ymm0, %%ymm2;"

typedef double rate(double *memory);

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double vector_operations(double *memory)
{
    (void)memory;
    double start = nanoseconds();
    __asm__ volatile("vxorpd %%ymm0, %%ymm0, %%ymm0" ::: "xmm0");
    for (int turn = 0; turn < TURNS; turn++)
        __asm__ volatile(REPEATED(PRODUCT_AND_SUM)::: "xmm1", "xmm2");
    return 2.0 * REPEATS * TURNS / (nanoseconds() - start);
}

/* A mix that leaves no kind of unit the bottleneck. */
static double instructions(double *memory)
{
    double start = nanoseconds();
    for (int turn = 0; turn < TURNS; turn++)
        __asm__ volatile(REPEATED(PRODUCT_AND_SUM "mov (%0), %%r8; lea 1(%0), %%r9;")::"r"(memory)
                         : "xmm1", "xmm2", "r8", "r9");
    return 4.0 * REPEATS * TURNS / (nanoseconds() - start);
}

/* Two arrays are read and one of them is written back, as in a swarm's move. */
static double bytes(double *memory)
{
    double start = nanoseconds();
#pragma omp simd
    for (size_t i = 0; i < STREAMED; i++)
        memory[i] += memory[STREAMED + i];
    __asm__ volatile("" ::: "memory");
    return 3.0 * sizeof *memory * STREAMED / (nanoseconds() - start);
}

int main(void)
{
    double *memory = malloc(2 * sizeof *memory * STREAMED);
    if (!memory)
        return 1;
    for (size_t i = 0; i < 2 * (size_t)STREAMED; i++)
        memory[i] = 1;
    rate *const rates[] = {vector_operations, instructions, bytes};
    enum { RATES = sizeof rates / sizeof *rates };
    double best[RATES] = {0};
    /* A shared core is slowed for seconds at a time, and a peak taken then flatters the kernels. */
    double end = nanoseconds() + 1e9 * SECONDS;
    while (nanoseconds() < end)
        for (size_t k = 0; k < RATES; k++)
            best[k] = fmax(best[k], rates[k](memory));
    for (size_t k = 0; k < RATES; k++)
        printf("%g\n", best[k]);
    free(memory);
    return 0;
}
