#include "problems/landscape/input/conefor.h"

#include <ctype.h>
#include <math.h>

#include "core/base/arrays.h"
#include "core/base/error.h"
#include "core/base/marks.h"
#include "core/base/number.h"
#include "core/base/table.h"
#include "problems/landscape/input/classes.h"
#include "problems/landscape/offer.h"

#define LARGEST_ID 999999999999999.0 /* which prints in full */
#define ROUNDING 1e-4                /* two values of a pair may differ by this share */

enum { MOST_FIELDS = 4 };

typedef struct reader {
    mo_lines lines;
    char separator;
    mo_field fields[MOST_FIELDS]; /* empty from `count` on */
    size_t count;                 /* up to the last that is not empty; may pass MOST_FIELDS */
    size_t rows, titles;
    mo_marks marks;
    size_t ids; /* the fields of a row before its value */
    land_connection_type type;
} reader;

/* What follows the first id separates the fields, since a comma further on may be a decimal mark.
 */
static void split_line(reader *in)
{
    const char *cursor = in->lines.text + strspn(in->lines.text, " \t");
    const char *after = cursor + strcspn(cursor, ",;|\t ");
    after += strspn(after, " ");
    in->separator = (char)(*after && strchr(",;|\t", *after) ? *after : ' ');
    in->count = 0;
    for (size_t f = 0; f < MOST_FIELDS; f++)
        in->fields[f] = (mo_field){"", 0};
    mo_field field;
    for (size_t f = 0; mo_field_next(&cursor, in->separator, &field); f++) {
        if (f < MOST_FIELDS)
            in->fields[f] = field;
        if (field.length > 0)
            in->count = f + 1;
    }
}

static bool is_title(const reader *in)
{
    mo_spelt_number number;
    return !mo_field_number(in->fields[0], &number) && !mo_field_number(in->fields[1], &number);
}

/* What a title names. Of two words the later here counts, as in "patch area" and "area id". */
typedef enum meaning { UNKNOWN, NODE, DISTANCE, PROBABILITY, ADJACENCY, AREA, ID } meaning;

static meaning meaning_of(mo_field title)
{
    static const struct {
        const char *word;
        meaning means;
    } words[] = {{"node", NODE},
                 {"patch", NODE},
                 {"from", NODE},
                 {"distance", DISTANCE},
                 {"dist", DISTANCE},
                 {"probability", PROBABILITY},
                 {"prob", PROBABILITY},
                 {"adjacency", ADJACENCY},
                 {"area", AREA},
                 {"attribute", AREA},
                 {"id", ID},
                 {"fid", ID}};
    /* These say nothing as parts of "edge-to-edge" or "P1". */
    meaning found = mo_field_is_name(title, "to")  ? NODE
                    : mo_field_is_name(title, "p") ? PROBABILITY
                                                   : UNKNOWN;
    for (size_t start = 0, end = 0; start < title.length; start = ++end) {
        while (end < title.length && isalpha((unsigned char)title.text[end]))
            end++;
        for (size_t w = 0; w < sizeof words / sizeof *words; w++)
            if (words[w].means > found &&
                mo_field_is_name((mo_field){title.text + start, end - start}, words[w].word))
                found = words[w].means;
    }
    return found == ID ? NODE : found;
}

/* Fields are taken by position, so a header should agree. Returns whether the line is surely one.
 */
static bool check_header(const reader *in, mo_error *doubt)
{
    static const char *const types[] = {"distance", "probability", "adjacency"};
    const char *titles_text = in->lines.text + strspn(in->lines.text, "# \t"),
               *cursor = titles_text;
    const char *separator = strpbrk(cursor, ",;|\t");
    meaning titles[MOST_FIELDS] = {UNKNOWN};
    size_t count = 0;
    for (mo_field title; mo_field_next(&cursor, *(separator ? separator : " "), &title);) {
        if (title.length == 0 || strchr("([", *title.text))
            continue;
        if (count == MOST_FIELDS)
            return false;
        titles[count++] = meaning_of(title);
    }
    meaning first = titles[0], last_id = titles[in->ids - 1], value = titles[in->ids];
    /* Words between spaces may be prose, so they must name a node out of place. */
    bool has_early_value = first > NODE || last_id > NODE;
    bool is_list = separator && count > in->ids &&
                   !memchr(titles_text, ' ', (size_t)(separator - titles_text));
    if (value == NODE ? has_early_value || (separator && (first != NODE || last_id != NODE))
                      : is_list && has_early_value)
        mo_error_format(doubt,
                        "%s, line %zu: the header gives another order, but each row is read as %s; "
                        "put the columns in that order",
                        in->lines.name, in->lines.number,
                        in->ids == 1 ? "an id and then an attribute" : "two ids and then a value");
    else if (in->ids == 2 && value >= DISTANCE && value <= ADJACENCY &&
             (land_connection_type)(value - DISTANCE) != in->type)
        mo_error_format(doubt,
                        "%s, line %zu: the values are read as %s; if the header is right, give "
                        "-p connection-type=%s",
                        in->lines.name, in->lines.number, types[in->type], types[value - DISTANCE]);
    return value > NODE || (first == NODE && last_id == NODE && count > in->ids);
}

/* Passes over comments, and titles and a header before the first row. */
static mo_status next_row(reader *in, land_conefor *conefor, mo_error *error)
{
    mo_status status = MO_OK;
    while ((status = mo_lines_next(&in->lines, error)) == MO_OK && in->lines.text) {
        const char *text = in->lines.text + strspn(in->lines.text, " \t");
        if (!mo_row_is_empty(text)) {
            split_line(in);
            if (in->rows > 0 || !is_title(in) || in->titles++ > MO_TABLE_MOST_TITLE_LINES) {
                in->rows++;
                break;
            }
        }
        bool is_header = in->rows == 0 && check_header(in, &conefor->doubt);
        bool is_remark = text[0] == '#' && strchr(" \t#", text[1]);
        if (!is_header && !is_remark && !conefor->skipped_line && strpbrk(text, "0123456789"))
            conefor->skipped_line = in->lines.number;
    }
    return status;
}

static mo_status refuse_field(const reader *in, size_t f, const char *rule, mo_error *error)
{
    return mo_lines_fail(&in->lines, error, "%s, not '%.*s'", rule, mo_field_shown(in->fields[f]),
                         in->fields[f].text);
}

static mo_status read_id(const reader *in, size_t f, double *id, mo_error *error)
{
    if (mo_marks_whole_number(in->fields[f], LARGEST_ID, id))
        return MO_OK;
    return refuse_field(in, f, "a node's id must be a whole number of up to 15 digits", error);
}

static bool read_amount(reader *in, size_t f, double most, mo_spelt_number *number)
{
    return mo_marks_read(&in->marks, in->lines.number, in->fields[f], number) &&
           number->value >= 0 && number->value <= most;
}

static mo_status read_node(reader *in, land_conefor *conefor, mo_error *error)
{
    if (in->count < 2 || in->count > MOST_FIELDS)
        return mo_lines_fail(
            &in->lines, error,
            "expected an id and an attribute, and perhaps 1 for a patch or 0 for a "
            "candidate, and then a cost; found %zu fields",
            in->count);
    land_node node = {.line = in->lines.number, .cost.value = NAN};
    mo_status status = read_id(in, 0, &node.id, error);
    if (status != MO_OK)
        return status;
    if (!read_amount(in, 1, LAND_LARGEST_NUMBER, &node.attribute))
        return refuse_field(in, 1, "the attribute must be a number from 0 to 1e15", error);
    double exists = 1;
    if (in->count > 2 && (!mo_marks_whole_number(in->fields[2], 1, &exists) || exists < 0))
        return refuse_field(in, 2, "a node's third field is 1 for a patch or 0 for a candidate",
                            error);
    node.is_candidate = exists == 0;
    if (node.is_candidate && in->count > 3 &&
        (!read_amount(in, 3, LAND_LARGEST_NUMBER, &node.cost) || node.cost.value == 0))
        return refuse_field(in, 3, "a candidate's cost must be a number above 0", error);

    conefor->candidate_count += node.is_candidate;
    if (conefor->candidate_count > LAND_MOST_CANDIDATES ||
        conefor->node_count + 1 - conefor->candidate_count > LAND_MOST_PATCHES)
        return mo_lines_fail(&in->lines, error,
                             "the limit is %d patches and %d candidates; leave out the smallest",
                             LAND_MOST_PATCHES, LAND_MOST_CANDIDATES);
    if (!MO_MAKE_ROOM(conefor->nodes, conefor->node_count))
        return MO_OUT_OF_MEMORY(error);
    conefor->nodes[conefor->node_count++] = node;
    return MO_OK;
}

static int by_id(const void *first, const void *second)
{
    const struct land_id *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static int by_id_and_place(const void *first, const void *second)
{
    const struct land_id *a = first, *b = second;
    return a->id != b->id ? by_id(a, b) : (a->place > b->place) - (a->place < b->place);
}

static mo_status index_nodes(const reader *in, land_conefor *conefor, mo_error *error)
{
    const char *name = in->lines.name;
    if (conefor->node_count == 0)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s has no node; each line must be an id and an attribute, as in '1 6.45'",
                       name);
    struct land_id *ids = conefor->ids = calloc(conefor->node_count, sizeof *ids);
    if (!ids)
        return MO_OUT_OF_MEMORY(error);
    bool has_habitat = false;
    for (uint32_t n = 0; n < conefor->node_count; n++) {
        land_node *node = &conefor->nodes[n];
        node->attribute.value = mo_marks_value(&in->marks, node->attribute);
        node->cost.value = mo_marks_value(&in->marks, node->cost);
        has_habitat |= !node->is_candidate && node->attribute.value > 0;
        ids[n] = (struct land_id){node->id, n};
    }
    qsort(ids, conefor->node_count, sizeof *ids, by_id_and_place);
    for (size_t n = 1; n < conefor->node_count; n++)
        if (ids[n].id == ids[n - 1].id)
            return MO_FAIL(error, MO_ERROR_INPUT,
                           "%s, line %zu: node %.0f is on line %zu too; give each its own id", name,
                           conefor->nodes[ids[n].place].line, ids[n].id,
                           conefor->nodes[ids[n - 1].place].line);
    if (!has_habitat)
        return MO_FAIL(error, MO_ERROR_INPUT,
                       "%s has no habitat; some node must have an attribute above 0, and 1 or "
                       "nothing as its third field",
                       name);
    return MO_OK;
}

mo_status land_nodes_read(FILE *file, const char *name, land_conefor *conefor, mo_error *error)
{
    conefor->node_file = name;
    reader in = {.lines = {.file = file, .name = name}, .ids = 1};
    mo_status status = MO_OK;
    while (status == MO_OK && (status = next_row(&in, conefor, error)) == MO_OK && in.lines.text)
        status = read_node(&in, conefor, error);
    if (status == MO_OK)
        status = mo_marks_settle(&in.marks, name, in.separator, error);
    if (status == MO_OK)
        status = index_nodes(&in, conefor, error);
    conefor->doubtful_line = mo_marks_doubt(&in.marks);
    mo_lines_release(&in.lines);
    return status;
}

static mo_status find_node(const reader *in, size_t f, const land_conefor *conefor, uint32_t *place,
                           mo_error *error)
{
    struct land_id key = {0};
    mo_status status = read_id(in, f, &key.id, error);
    if (status != MO_OK)
        return status;
    const struct land_id *found =
        bsearch(&key, conefor->ids, conefor->node_count, sizeof key, by_id);
    if (!found)
        return mo_lines_fail(&in->lines, error,
                             "node %.0f is not in %s; add it there, or delete this line", key.id,
                             conefor->node_file);
    *place = found->place;
    return MO_OK;
}

static mo_status read_value(reader *in, land_connection_type type, mo_spelt_number *value,
                            mo_error *error)
{
    static const char *const rules[] = {
        [LAND_DISTANCE] = "a distance must be a number from 0 (leave out a pair that has none)",
        [LAND_PROBABILITY] = "with connection-type=probability, a value must be from 0 to 1",
        [LAND_ADJACENCY] = "with connection-type=adjacency, a value must be 1 or 0"};
    *value = (mo_spelt_number){.value = 1};
    bool is_valid = false;
    if (type == LAND_ADJACENCY)
        is_valid = in->count == 2 ||
                   (mo_marks_whole_number(in->fields[2], 1, &value->value) && value->value >= 0);
    else
        is_valid = read_amount(in, 2, type == LAND_DISTANCE ? INFINITY : 1, value);
    value->ambiguous &= type == LAND_DISTANCE; /* a chance of 1.000 is no thousand */
    return is_valid ? MO_OK : refuse_field(in, 2, rules[type], error);
}

static mo_status read_connection(reader *in, land_connection_type type, land_conefor *conefor,
                                 mo_error *error)
{
    if (in->count != 3 && (in->count != 2 || type != LAND_ADJACENCY))
        return mo_lines_fail(&in->lines, error,
                             "expected two ids and a value, as in '1 2 230.4'; found %zu fields",
                             in->count);
    if (in->rows > LAND_MOST_CONNECTIONS)
        return mo_lines_fail(&in->lines, error,
                             "the limit is %d million connections; leave out the farthest pairs",
                             LAND_MOST_CONNECTIONS / 1000000);
    uint32_t a = 0, b = 0;
    mo_spelt_number value;
    mo_status status = find_node(in, 0, conefor, &a, error);
    if (status == MO_OK)
        status = find_node(in, 1, conefor, &b, error);
    if (status == MO_OK)
        status = read_value(in, type, &value, error);
    if (status != MO_OK || a == b)
        return status;
    if (!MO_MAKE_ROOM(conefor->connections, conefor->connection_count))
        return MO_OUT_OF_MEMORY(error);
    conefor->connections[conefor->connection_count++] =
        (land_connection){a < b ? a : b, a < b ? b : a, in->lines.number, value};
    return MO_OK;
}

static int by_pair(const void *first, const void *second)
{
    const land_connection *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void merge_pairs(const mo_marks *marks, land_connection_type type, land_conefor *conefor)
{
    land_connection *all = conefor->connections;
    qsort(all, conefor->connection_count, sizeof *all, by_pair);
    size_t kept = 0;
    for (size_t c = 0; c < conefor->connection_count; c++) {
        double value = all[c].value.value = mo_marks_value(marks, all[c].value);
        if (kept == 0 || all[kept - 1].from != all[c].from || all[kept - 1].to != all[c].to) {
            all[kept++] = all[c];
            continue;
        }
        double *earlier = &all[kept - 1].value.value;
        if (fabs(value - *earlier) > ROUNDING * value && conefor->unequal_lines[0] == 0) {
            conefor->unequal_lines[0] = all[kept - 1].line;
            conefor->unequal_lines[1] = all[c].line;
        }
        *earlier = type == LAND_DISTANCE ? fmin(*earlier, value) : fmax(*earlier, value);
    }
    conefor->connection_count = kept;
}

mo_status land_connections_read(FILE *file, const char *name, land_connection_type type,
                                land_conefor *conefor, mo_error *error)
{
    reader in = {.lines = {.file = file, .name = name}, .ids = 2, .type = type};
    conefor->skipped_line = 0;
    *conefor->doubt.message = '\0';
    mo_status status = MO_OK;
    while (status == MO_OK && (status = next_row(&in, conefor, error)) == MO_OK && in.lines.text)
        status = read_connection(&in, type, conefor, error);
    if (status == MO_OK && in.rows == 0 && in.titles > 1)
        status = MO_FAIL(error, MO_ERROR_INPUT,
                         "%s has no connection; each line must be two ids and a value, as in "
                         "'1 2 230.4'",
                         name);
    if (status == MO_OK)
        status = mo_marks_settle(&in.marks, name, in.separator, error);
    if (status == MO_OK && conefor->connection_count > 0)
        merge_pairs(&in.marks, type, conefor);
    conefor->doubtful_line = type == LAND_DISTANCE ? mo_marks_doubt(&in.marks) : 0;
    mo_lines_release(&in.lines);
    return status;
}

void land_conefor_release(land_conefor *conefor)
{
    free(conefor->nodes);
    free(conefor->ids);
    free(conefor->connections);
    *conefor = (land_conefor){0};
}
