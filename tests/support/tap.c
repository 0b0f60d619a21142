#include "tests/support/tap.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_SHOWN = 10 };

static int tests, failed_tests;
static long checks, failed_checks;
static const char *skip_reason;

bool tap_check(bool passed, const char *file, int line, const char *format, ...)
{
    checks++;
    if (passed || ++failed_checks > MOST_SHOWN)
        return passed;
    va_list arguments;
    va_start(arguments, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    return false;
}

void tap_skip(const char *reason)
{
    skip_reason = reason;
}

void tap_report(const char *format, ...)
{
    bool passed = failed_checks == 0 && (checks > 0 || skip_reason);
    failed_tests += !passed;
    printf("%s %d - ", passed ? "ok" : "not ok", ++tests);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    if (passed && skip_reason)
        printf(" # SKIP %s", skip_reason);
    putchar('\n');
    fflush(stdout);
    checks = failed_checks = 0;
    skip_reason = NULL;
}

int tap_finish(void)
{
    printf("1..%d\n", tests);
    return failed_tests > 0;
}
