#include <locale.h>
#include <math.h>
#include <string.h>

#include "core/base/number.h"
#include "core/base/settings.h"
#include "tests/support/tap.h"

static const mo_parameter table[] = {
    {"swarm-size", MO_TYPE_INTEGER, 0, "40", 2, 1e6, NULL, ""},
    {"rate", MO_TYPE_REAL, 0, "0.5", 0, 1, NULL, ""},
    {"shape", MO_TYPE_CHOICE, 0, "ring", 0, 0, "ring|full-mesh", ""},
    {"data", MO_TYPE_FILE, 0, NULL, 0, 0, NULL, "the data"},
    {"cap", MO_TYPE_REAL, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL, ""},
    {0},
};
static const mo_implied_default implied[] = {{"shape", "full-mesh", "rate", "0.25"}, {0}};

static mo_settings *settings;

static void values_are_read_by_type(void)
{
    CHECK(mo_settings_number(settings, "swarm-size") == 40);
    CHECK(mo_settings_set(settings, "SWARM_size", "1e3", NULL) == MO_OK);
    CHECK(mo_settings_number(settings, "swarm-size") == 1000);
    CHECK(isnan(mo_settings_number(settings, "cap")) && !mo_settings_text(settings, "cap"));
}

static void implied_defaults_come_and_go_but_yield_to_the_user(void)
{
    mo_settings_set(settings, "shape", "Full_Mesh", NULL);
    CHECK(mo_settings_is(settings, "shape", "full-mesh"));
    CHECK(mo_settings_number(settings, "shape") == 1 &&
          mo_settings_number(settings, "rate") == 0.25);
    mo_settings_set(settings, "shape", "ring", NULL);
    CHECK(mo_settings_number(settings, "rate") == 0.5);
    mo_settings_set(settings, "rate", "1", NULL);
    mo_settings_set(settings, "shape", "full-mesh", NULL);
    CHECK(mo_settings_number(settings, "rate") == 1);
}

static void bad_values_say_what_would_be_right(void)
{
    static const char *const cases[][3] = {
        {"swarm-size", "1", "a whole number from 2 to 1000000, not '1'"},
        {"swarm-size", "2.5", "a whole number"},
        {"swarm-size", "10.000", "may group thousands"},
        {"swarm-size", "0x10", "a whole number"},
        {"swarm-size", "", "a whole number"},
        {"rate", "nan", "a number from 0 to 1"},
        {"rate", "0,5", "decimal point"},
        {"cap", "1e999", "a number"},
        {"shape", "rin", "one of ring|full-mesh"},
        {"rtae", "1", "did you mean 'rate'?"},
        {"zzzzzz", "1\n2", "choose from swarm-size, rate, shape, data, cap"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mo_error error = {""};
        CHECK(mo_settings_set(settings, cases[i][0], cases[i][1], &error) == MO_ERROR_INPUT);
        CHECK_CONTAINS(error.message, cases[i][2]);
    }
    CHECK(mo_settings_number(settings, "swarm-size") == 1000);
}

static void a_required_parameter_is_demanded(void)
{
    mo_error error = {""};
    CHECK(mo_settings_require(settings, &error) == MO_ERROR_INPUT);
    CHECK_CONTAINS(error.message, "-p data=");
    mo_settings_set(settings, "data", "d.csv", NULL);
    CHECK(mo_settings_require(settings, NULL) == MO_OK);
}

static void numbers_ignore_the_locale(void)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        tap_skip("the locale de_DE.UTF-8 is not installed");
        return;
    }
    double value = 0;
    CHECK(mo_number_parse("0.3", &value) && value == 0.3);
    CHECK(strcmp(mo_number_exact(0.3).text, "0.3") == 0);
    CHECK(*localeconv()->decimal_point == ',');
    setlocale(LC_ALL, "C");
}

int main(void)
{
    if (mo_settings_create("demo", table, implied, &settings, NULL) != MO_OK)
        return 1;
    TEST(values_are_read_by_type);
    TEST(implied_defaults_come_and_go_but_yield_to_the_user);
    TEST(bad_values_say_what_would_be_right);
    TEST(a_required_parameter_is_demanded);
    TEST(numbers_ignore_the_locale);
    mo_settings_destroy(settings);
    return tap_finish();
}
