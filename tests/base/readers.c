/* Tables and points, as people save them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <metaopt/random.h>

#include "core/base/number.h"
#include "core/base/points.h"
#include "core/base/table.h"
#include "tests/support/tap.h"

typedef struct sample {
    const char *bytes;
    size_t size;
    const char *message; /* part of the refusal, if it is to be refused */
} sample;
#define CLEAN(bytes) {bytes, sizeof(bytes) - 1, NULL}
#define REFUSED(bytes, message) {bytes, sizeof(bytes) - 1, message}

static const double expected[] = {1.5, -2, 1234, 0.25};

static FILE *file_of(sample text)
{
    FILE *file = tmpfile();
    if (!file || fwrite(text.bytes, 1, text.size, file) != text.size || fseek(file, 0, SEEK_SET))
        abort();
    return file;
}

static void check_reading(sample text, mo_status status, const mo_error *error, const double *got,
                          size_t rows)
{
    if (text.message) {
        if (CHECK_THAT(status == MO_ERROR_INPUT, "accepted, without '%s'", text.message))
            CHECK_CONTAINS(error->message, text.message);
    } else if (CHECK_THAT(status == MO_OK, "%s", error->message) && CHECK(rows == 2) && got) {
        for (size_t k = 0; k < 4; k++)
            CHECK_THAT(got[k] == expected[k], "%g for %g", got[k], expected[k]);
    }
}

static mo_status read_xy(sample text, mo_table *table, mo_error *error)
{
    static const char *const columns[] = {"x", "y"};
    FILE *file = file_of(text);
    mo_status status = mo_table_read(file, "t.csv", columns, 2, table, error);
    fclose(file);
    return status;
}

static void tables(void)
{
    static const sample samples[] = {
        CLEAN("x,y\n1.5,-2\n1234,0.25\n"),
        CLEAN("\xef\xbb\xbfx,y\r\n1.5,-2\r\n1234,0.25"),
        CLEAN("x,y\r1.5,-2\r1234,0.25\r\x1a"),
        CLEAN("X;Y\n1,5;-2\n1234;0,25\n"),
        CLEAN("x;y;note\n1,500;-2;20,5\n1.234;0,250;21\n"),
        CLEAN("sep=;\nx;y\n1,5;-2\n1.234;0,25\n"),
        CLEAN("x;y\n1,5;\xe2\x88\x92"
              "2\n1\xc2\xa0"
              "234,0;2,5E-1\n"),
        CLEAN("Growth of y against x\n\n y \t x\n-2\t1.5\n\t\n.25\t1234\n"),
        CLEAN("\"x\",\"a, \"\"b\"\"\",\"y\"\n\"1.5\",\"c,d\",\"-2\"\n\"1,234\",,+0.25,,\n,,\n"),
        CLEAN("# x y\n1.5   -2\n# pause\n  1234 0.25\n"),
        CLEAN("x,note,y\n1.5,\"two\nlines\",-2\n1234,,0.25\n"),
        CLEAN("\xff\xfex\0\t\0y\0\n\0"
              "1\0.\0"
              "5\0\t\0-\0"
              "2\0\n\0"
              "1\0"
              "2\0"
              "3\0"
              "4\0\t\0.\0"
              "2\0"
              "5\0"),
        CLEAN("\"x\" \"note\" \"y\"\n1.5 \"\" -2\n1234 \"a\" 0.25\n"),
        CLEAN("x, y, note\n1.5, -2, \"\"\n1234,0.25,\"\"\"a\"\"\nb\"\n"),
        CLEAN("id x y (m) note\n1 1.5 -2\n2 1234 0.25 odd\n"),
        REFUSED("x (h) y z\n1 2 3\n", "line 2: fewer fields than the header's 4"),
        REFUSED("x mg\ty\tz\n1\t2\t3\n", "line 2: the fields are not under their titles"),
        REFUSED("", "no header line that names the columns 'x', 'y'"),
        REFUSED("1,2\n3,4\n", "no header line"),
        REFUSED("x,y\n\n", "no rows"),
        REFUSED("x,y,Y\n1,2,3\n", "line 1: two columns are named 'y'"),
        REFUSED("x,y\n1,2\n3,\n", "line 3: 'y' is empty"),
        REFUSED("x,y\n1\n", "line 2: the row ends before the column 'y'"),
        REFUSED("x,y\n1,nan\n", "line 2: 'y' must be a finite number, not 'nan'"),
        REFUSED("x,y\n1,1e999\n", "not '1e999'"),
        REFUSED("x,y\n1,2\n#N/A,3\n", "line 3"),
        REFUSED("x,y\n1,5,2,5\n", "line 2: more fields than the header's 2"),
        REFUSED("x,y,\n1,5,2\n", "line 2: more fields than the header's 2"),
        REFUSED("x,y\n\"1,234\",2\n", "line 2: the comma in '1,234' may be a decimal mark"),
        REFUSED("x;y\n1.5;2\n2,5;3\n", "decimal point on line 2 and a decimal comma on line 3"),
        REFUSED("PK\3\4\0\0", "not text"),
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        mo_table table;
        mo_error error;
        mo_status status = read_xy(samples[i], &table, &error);
        check_reading(samples[i], status, &error, table.cells, table.rows);
        free(table.cells);
    }
}

static void points(void)
{
    static const sample samples[] = {
        CLEAN("1.5 -2\n1234 0.25\n"),
        CLEAN("\xef\xbb\xbf"
              "1.5, -2,\r\n\r\n1234\t.25"),
        CLEAN("Trial 3, final points\nx1;x2\n1,5;-2\n;\n1234;0,25\n"),
        CLEAN("# two points\n1,5\t-2\n1234\t0,25\n"),
        CLEAN("\"1.5\",\"-2\"\n\"1234\",\"0,25\"\n"),
        CLEAN("[1.5, -2]\n[1234, 0.25]\n"),
        REFUSED("1 2 3\n", "line 1: 3 numbers, but the problem's dimension is 2"),
        REFUSED("1 2\n1 b\n", "line 2: expected a finite number, not 'b'"),
        REFUSED("l 2\n1 2\n", "line 1: expected a finite number, not 'l'"),
        REFUSED("nan nan\n1 2\n", "line 1: expected a finite number, not 'nan'"),
        REFUSED("about 1,2\n1,2\n", "line 1: expected a finite number, not 'about'"),
        REFUSED("# x2 x1\n1 2\n", "'x2' heads column 1, but is variable 2"),
        CLEAN("# x2 is the height\n# x1 x2\n1.5 -2\n1234 0.25\n"),
        REFUSED("X2,X1\n1,2\n", "'X2' heads column 1, but is variable 2"),
        REFUSED("x2 (mm),x1 (mm)\n1,2\n", "'x2 (mm)' heads column 1"),
        REFUSED("x2 [mm] x1 [mm]\n1 2\n", "'x2' heads column 1"),
        REFUSED("[x2, x1]\n[1, 2]\n", "'x2' heads column 1"),
        REFUSED("# ('x2', 'x1')\n1 2\n", "'x2' heads column 1"),
        REFUSED("id,x1\n1,2\n", "'x1' heads column 2"),
        REFUSED("row\tx1\n1\t2\n", "'x1' heads column 2"),
        CLEAN("Best x1\nx1 (mm),x2 (mm),\n1.5,-2\n1234,0.25\n"),
        CLEAN("x0,x1\n1.5,-2\n1234,0.25\n"),
        REFUSED("1,,2\n", "line 1"),
        REFUSED("1,234\t5\n", "the comma in '1,234'"),
        REFUSED("1.234;5,5\n", "decimal point and a decimal comma"),
        REFUSED("words alone\n", "line 1: expected a point of 2 numbers"),
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        mo_points in = {.lines = {.file = file_of(samples[i]), .name = "p"}, .dimension = 2};
        double x[8] = {0};
        mo_error error;
        mo_status status = MO_OK;
        do
            status = mo_points_next(&in, x + 2 * in.count, &error);
        while (status == MO_OK && in.lines.text && in.count < 4);
        check_reading(samples[i], status, &error, x, in.count);
        mo_lines_release(&in.lines);
        fclose(in.lines.file);
    }
}

static void any_double_reads_back_under_either_mark(void)
{
    mo_random random = mo_random_seeded(1, 1);
    for (int i = 0; i < 2000; i++) {
        uint64_t bits = (uint64_t)mo_random_next(&random) << 32;
        double value = mo_from_bits(bits | mo_random_next(&random));
        if (i % 3 == 0)
            value = mo_random_below(&random, 1000000) / 1000.0; /* looks like grouped thousands */
        if (!isfinite(value))
            continue;
        char text[80];
        snprintf(text, sizeof text, "x%sy\n1%s%s\n", i % 2 ? ";" : ",", i % 2 ? ";" : ",",
                 mo_number_exact(value).text);
        char *point = strchr(text, '.');
        if (i % 2 && point)
            *point = ',';
        mo_table table;
        CHECK(read_xy((sample){text, strlen(text), NULL}, &table, NULL) == MO_OK &&
              table.cells[1] == value);
        free(table.cells);
    }
}

static void an_endless_line_is_refused(void)
{
    char *text = malloc(MO_LINE_MOST + 1);
    if (!text)
        abort();
    memset(text, '1', MO_LINE_MOST + 1);
    mo_table table;
    mo_error error;
    CHECK(read_xy((sample){text, MO_LINE_MOST + 1, NULL}, &table, &error) == MO_ERROR_INPUT);
    CHECK_CONTAINS(error.message, "line 1: longer than the limit of 64 MiB");
    free(text);
}

int main(void)
{
    TEST(tables);
    TEST(points);
    TEST(any_double_reads_back_under_either_mark);
    TEST(an_endless_line_is_refused);
    return tap_finish();
}
