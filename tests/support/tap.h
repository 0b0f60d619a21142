/* A TAP producer. A test is a function of checks; it passes if it made some and none failed. */
#ifndef MO_TESTS_TAP_H
#define MO_TESTS_TAP_H

#include <stdbool.h>

#include <metaopt/abi.h>

bool tap_check(bool passed, const char *file, int line, const char *format, ...) MO_PRINTF(4, 5);
#define CHECK(condition) tap_check(condition, __FILE__, __LINE__, "%s", #condition)
/* With a message in place of the condition's text. */
#define CHECK_THAT(condition, ...) tap_check(condition, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_CONTAINS(text, part)                                                                 \
    CHECK_THAT(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)

void tap_skip(const char *reason);
/* Reports the checks made since the last report, as one test. */
void tap_report(const char *format, ...) MO_PRINTF(1, 2);
#define TEST(function) (function(), tap_report("%s", #function))

/* Prints the plan and returns the exit status. */
int tap_finish(void);

#endif
