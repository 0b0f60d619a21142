#include "core/base/marks.h"

#include <math.h>
#include <stdio.h>

#include "core/base/error.h"

bool mo_marks_read(mo_marks *marks, size_t line, mo_field field, mo_spelt_number *number)
{
    if (!mo_field_number(field, number))
        return false;
    size_t *point = number->ambiguous ? &marks->doubtful_point : &marks->point;
    size_t *comma = number->ambiguous ? &marks->doubtful_comma : &marks->comma;
    size_t *first = number->decimal_mark == '.' ? point : comma;
    if (!number->decimal_mark || *first != 0)
        return true;
    *first = line;
    if (first == &marks->doubtful_comma)
        snprintf(marks->doubtful_text, sizeof marks->doubtful_text, "%.*s", mo_field_shown(field),
                 field.text);
    return true;
}

size_t mo_marks_take_comma(mo_marks *marks, size_t line)
{
    if (marks->point || marks->comma || line == 0)
        return 0;
    marks->comma = line;
    return marks->doubtful_point;
}

mo_status mo_marks_infer(mo_marks *marks, const char *name, char separator, mo_error *error)
{
    if (marks->point && marks->comma)
        return MO_FAIL(
            error, MO_ERROR_INPUT,
            "%s has a decimal point on line %zu and a decimal comma on line %zu; use one", name,
            marks->point, marks->comma);
    if (marks->point)
        marks->settled = '.';
    else if (marks->comma || (separator == ';' && !marks->doubtful_point))
        marks->settled = ',';
    return MO_OK;
}

mo_status mo_marks_settle(mo_marks *marks, const char *name, char separator, mo_error *error)
{
    mo_status status = mo_marks_infer(marks, name, separator, error);
    if (status != MO_OK || marks->settled || !marks->doubtful_comma)
        return status;
    return MO_FAIL(error, MO_ERROR_INPUT,
                   "%s, line %zu: the comma in '%s' may be a decimal mark or may group "
                   "thousands; save the numbers with a decimal point and no grouping",
                   name, marks->doubtful_comma, marks->doubtful_text);
}

size_t mo_marks_doubt(const mo_marks *marks)
{
    return marks->settled ? 0 : marks->doubtful_point;
}

double mo_marks_value(const mo_marks *marks, mo_spelt_number number)
{
    bool groups = number.ambiguous && marks->settled && number.decimal_mark != marks->settled;
    return groups ? round(number.value * 1000) : number.value;
}

bool mo_marks_sure_number(mo_field field, double most, double *value)
{
    mo_spelt_number number;
    if (!mo_field_number(field, &number) || (number.ambiguous && number.decimal_mark == ','))
        return false;
    *value = number.value;
    return fabs(*value) <= most;
}

bool mo_marks_whole_number(mo_field field, double most, double *value)
{
    if (!mo_marks_sure_number(field, most, value))
        return false;
    *value += 0.0; /* -0 is 0 */
    return *value == floor(*value);
}
