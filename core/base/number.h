/* Numbers to and from text, with a decimal point in every locale. */
#ifndef MO_BASE_NUMBER_H
#define MO_BASE_NUMBER_H

#include <stdbool.h>

/* True if all of `text` is one finite decimal number, such as -1.5e6. */
bool mo_number_parse(const char *text, double *value);

typedef struct mo_number_text {
    char text[32];
} mo_number_text;

/* Few digits that read back to the same bits; "nan", "inf" or "-inf" if it is not finite. */
mo_number_text mo_number_exact(double value);
/* At most `digits` significant digits, for people. */
mo_number_text mo_number_rounded(double value, int digits);

#endif
