/* The graph and the offer that Conefor's files describe. */
#include <math.h>
#include <stdlib.h>

#include "core/base/number.h"
#include "problems/landscape/input/conefor.h"
#include "problems/landscape/input/open.h"

#define LEFT_OUT UINT32_MAX
#define ROUNDING 1e-6 /* the patches may pass the total area by this share */

typedef struct builder {
    const mo_host *host;
    land_problem *problem;
    land_connection_type type;
    land_conefor files;
    uint32_t *numbers; /* of each node: the patches first, then the candidates; or LEFT_OUT */
} builder;

static int32_t read_file(builder *in, bool is_of_nodes)
{
    const mo_host *host = in->host;
    const char *path = host->text(host, is_of_nodes ? "nodes" : "connections");
    FILE *file = land_open_file(host, path);
    if (!file)
        return 1;
    mo_error error;
    mo_status status = is_of_nodes
                           ? land_nodes_read(file, path, &in->files, &error)
                           : land_connections_read(file, path, in->type, &in->files, &error);
    fclose(file);
    if (*in->files.doubt.message)
        host->message(host, MO_MESSAGE_WARNING, "%s", in->files.doubt.message);
    if (status != MO_OK)
        return host->fail(host, "%s", error.message);
    if (in->files.skipped_line)
        host->message(host, MO_MESSAGE_NOTE,
                      "%s, line %zu: passed over as a title or a comment; a row starts with an id, "
                      "which is a whole number",
                      path, in->files.skipped_line);
    land_warn_of_point(host, path, in->files.doubtful_line);
    if (in->files.unequal_lines[0])
        host->message(host, MO_MESSAGE_WARNING,
                      "%s gives a pair different values, as on lines %zu and %zu; links have no "
                      "direction, so the likelier is taken",
                      path, in->files.unequal_lines[0], in->files.unequal_lines[1]);
    if (!is_of_nodes && in->files.connection_count == 0 && in->files.node_count > 1)
        host->message(host, MO_MESSAGE_WARNING, "%s connects no two nodes", path);
    return 0;
}

static int32_t choose_unit(const builder *in)
{
    const land_node *unpriced = NULL;
    bool has_costs = false;
    for (size_t n = 0; n < in->files.node_count; n++) {
        const land_node *node = &in->files.nodes[n];
        has_costs |= !isnan(node->cost.value);
        if (!unpriced && node->is_candidate && isnan(node->cost.value))
            unpriced = node;
    }
    if (land_choose_unit(in->problem, has_costs, "give each candidate's as a fourth field"))
        return 1;
    if (in->problem->is_in_money && unpriced)
        in->host->message(
            in->host, MO_MESSAGE_WARNING,
            "%s, line %zu: a candidate with no cost, like this one, costs its attribute",
            in->files.node_file, unpriced->line);
    return 0;
}

static int32_t offer_node(const builder *in, const land_node *node, uint32_t *number)
{
    land_problem *problem = in->problem;
    double area = node->attribute.value;
    double cost = problem->is_in_money && !isnan(node->cost.value) ? node->cost.value : area;
    *number = LEFT_OUT;
    if (problem->budget == 0 || cost > problem->budget)
        return 0;
    if (cost == 0)
        return in->host->fail(
            in->host,
            "%s, line %zu: the candidate would cost nothing; give it an attribute "
            "above 0, or a cost as a fourth field with a budget in money",
            in->files.node_file, node->line);
    *number = (uint32_t)(problem->network.graph.count + problem->offer.count);
    problem->offer.candidates[problem->offer.count++] = (land_candidate){
        .kind = LAND_STONE, .cost = cost, .hectares = area, .area = area, .quality = area};
    return 0;
}

static int32_t take_nodes(builder *in)
{
    const mo_host *host = in->host;
    const land_conefor *files = &in->files;
    land_graph *graph = &in->problem->network.graph;
    graph->count = files->node_count - files->candidate_count;
    graph->areas = calloc(graph->count, sizeof *graph->areas);
    in->problem->offer.candidates = calloc(files->candidate_count + 1, sizeof(land_candidate));
    in->numbers = calloc(files->node_count, sizeof *in->numbers);
    const char **names = host->allocate(host, files->node_count, sizeof *names);
    mo_number_text *ids = host->allocate(host, files->node_count, sizeof *ids);
    if (!graph->areas || !in->problem->offer.candidates || !in->numbers || !names || !ids)
        return host->fail(host, "out of memory");
    in->problem->node_names = names;
    for (uint32_t n = 0, patches = 0; n < files->node_count; n++) {
        const land_node *node = &files->nodes[n];
        if (!node->is_candidate) {
            graph->areas[patches] = node->attribute.value;
            in->numbers[n] = patches++;
        } else if (offer_node(in, node, &in->numbers[n])) {
            return 1;
        }
        ids[n] = mo_number_rounded(node->id, 15);
        if (in->numbers[n] != LEFT_OUT)
            names[in->numbers[n]] = ids[n].text;
    }
    if (in->problem->budget > 0 && files->candidate_count == 0)
        return host->fail(host,
                          "%s has no candidate to spend the budget on; mark each with 0 as its "
                          "third field, or leave out 'budget'",
                          files->node_file);
    return 0;
}

static int32_t take_total_area(const builder *in)
{
    land_graph *graph = &in->problem->network.graph;
    graph->total_area = in->host->number(in->host, "total-area");
    double habitat = 0;
    for (size_t p = 0; p < graph->count; p++)
        habitat += graph->areas[p];
    if (graph->total_area * (1 + ROUNDING) < habitat)
        return in->host->fail(in->host,
                              "'total-area' is less than the patches' %s; give the whole "
                              "landscape's, in the units of their attribute",
                              mo_number_rounded(habitat, 9).text);
    return 0;
}

static land_link link_of(const builder *in, double value)
{
    const land_rules *rules = &in->problem->rules;
    if (in->type == LAND_DISTANCE)
        return (land_link){0, value <= rules->threshold, land_chance(rules, value), value};
    if (in->type == LAND_PROBABILITY)
        return (land_link){0, value > 0 && value >= rules->threshold, value, NAN};
    return (land_link){0, value > 0, value * rules->probability, NAN};
}

/* Counts the end of a link under `from`, and writes it if there is room by now. A patch's links to
 * candidates stand only under them. */
static void add_end(land_problem *problem, size_t *counts, uint32_t from, uint32_t to,
                    land_link link)
{
    land_graph *graph = &problem->network.graph;
    land_offer *offer = &problem->offer;
    if (from < graph->count && to >= graph->count)
        return;
    size_t at = counts[from]++;
    link.to = to;
    if (graph->links && from < graph->count)
        graph->links[graph->first[from] + at] = link;
    else if (graph->links)
        offer->ties[offer->candidates[from - graph->count].ties.first + at] =
            (land_tie){to, link.chance, link.is_close};
}

static void add_links(const builder *in, size_t *counts)
{
    for (size_t c = 0; c < in->files.connection_count; c++) {
        const land_connection *connection = &in->files.connections[c];
        uint32_t a = in->numbers[connection->from], b = in->numbers[connection->to];
        land_link link = link_of(in, connection->value.value);
        if (a == LEFT_OUT || b == LEFT_OUT || (link.chance < LAND_LEAST_CHANCE && !link.is_close))
            continue;
        add_end(in->problem, counts, a, b, link);
        add_end(in->problem, counts, b, a, link);
    }
}

/* Leaves the counts at 0. */
static bool make_room(land_graph *graph, land_offer *offer, size_t *counts)
{
    size_t ties = 0;
    for (size_t p = 0; p < graph->count; p++) {
        graph->first[p + 1] = graph->first[p] + counts[p];
        counts[p] = 0;
    }
    for (size_t c = 0; c < offer->count; c++) {
        offer->candidates[c].ties = (land_span){ties, counts[graph->count + c]};
        ties += counts[graph->count + c];
        counts[graph->count + c] = 0;
    }
    graph->links = calloc(graph->first[graph->count] + 1, sizeof *graph->links);
    offer->ties = calloc(ties + 1, sizeof *offer->ties);
    return graph->links && offer->ties;
}

static int32_t take_connections(const builder *in)
{
    land_graph *graph = &in->problem->network.graph;
    size_t *counts = calloc(in->files.node_count, sizeof *counts);
    graph->first = calloc(graph->count + 1, sizeof *graph->first);
    bool has_room = counts && graph->first;
    if (has_room) {
        add_links(in, counts);
        has_room = make_room(graph, &in->problem->offer, counts);
    }
    if (has_room)
        add_links(in, counts);
    free(counts);
    return has_room ? 0 : in->host->fail(in->host, "out of memory");
}

int32_t land_read_graph(land_problem *problem)
{
    const mo_host *host = problem->host;
    builder in = {.host = host,
                  .problem = problem,
                  .type = (land_connection_type)host->number(host, "connection-type")};
    bool failed = read_file(&in, true) || choose_unit(&in) || take_nodes(&in) ||
                  take_total_area(&in) || read_file(&in, false) || take_connections(&in);
    land_conefor_release(&in.files);
    free(in.numbers);
    return failed;
}
