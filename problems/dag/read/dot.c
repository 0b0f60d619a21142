/* Graphviz's DOT as daggen and SimGrid use it: `size` is a node's flops and an edge's bytes. */
#include "core/base/arrays.h"
#include "core/base/sizes.h"
#include "problems/dag/read/dot-tokens.h"
#include "problems/dag/read/formats.h"

enum { DEEPEST = 64, LONGEST_SHOWN = 40 };

/* What stands between two arrows, as a stretch of the reader's `mentioned`. */
typedef struct group {
    size_t begin, end;
    bool is_subgraph, is_reopened;
} group;

/* The graph or an open subgraph. */
typedef struct scope {
    double flops, bytes; /* the defaults */
    group whole;
    size_t first_group; /* of its statement in hand */
} scope;

typedef struct reader {
    dag_draft *draft;
    dot_tokens tokens;
    scope scopes[DEEPEST + 1];
    size_t depth;
    uint32_t *mentioned; /* each node's name, each time that it is met */
    group *groups;       /* of the statements in hand, from the outermost */
    size_t mention_count, group_count, most_groups;
    dag_dictionary subgraphs;
} reader;

static bool refuse_next(reader *in, const char *expected)
{
    dot_token next = in->tokens.next;
    if (next.kind == DOT_END)
        return DAG_FAIL(&in->draft->source, next.line, DAG_CUT_SHORT);
    return DAG_FAIL(&in->draft->source, next.line, "expected %s, not '%.*s'", expected,
                    (int)mo_smaller(next.length, LONGEST_SHOWN), next.text);
}

static bool skip(reader *in, int kind)
{
    bool is_next = in->tokens.next.kind == kind;
    if (is_next)
        dot_take(&in->tokens);
    return is_next;
}

static bool skip_keyword(reader *in, const char *keyword)
{
    return dot_is_keyword(in->tokens.next, keyword) && skip(in, DOT_WORD);
}

static bool take_name(reader *in, dot_token *name)
{
    *name = in->tokens.next;
    return skip(in, DOT_WORD) || skip(in, DOT_QUOTED);
}

/* Any number of [key=value, ...]. Sets *size if one gives it, unless `size` is NULL. */
static bool read_attributes(reader *in, double *size)
{
    while (skip(in, '['))
        while (!skip(in, ']')) {
            dot_token key, value;
            if (!take_name(in, &key))
                return refuse_next(in, "an attribute or ']'");
            if (!skip(in, '=') || !take_name(in, &value))
                return refuse_next(in, "an attribute such as size=\"1e9\"");
            key.kind = DOT_WORD;
            if (size && dot_is_keyword(key, "size") && value.length > 0 &&
                !dag_plain_number(value.text, value.length, size))
                return DAG_FAIL(&in->draft->source, value.line,
                                "the size must be a number such as 1.5e9, not '%.*s'",
                                (int)mo_smaller(value.length, LONGEST_SHOWN), value.text);
            if (!skip(in, ','))
                skip(in, ';');
        }
    return true;
}

static bool mention(reader *in, dot_token node)
{
    dag_draft *draft = in->draft;
    uint32_t name = 0;
    if (!dag_draft_name(draft, node.line, node.text, node.length, &name) ||
        !dag_allocated(&draft->source, MO_MAKE_ROOM(in->mentioned, in->mention_count)))
        return false;
    in->mentioned[in->mention_count++] = name;
    if (dag_mention_of(draft, name)->task != DAG_NONE)
        return true;
    dag_mention_of(draft, name)->work = in->scopes[in->depth].flops;
    return dag_draft_declare(draft, node.line, name);
}

static bool add_group(reader *in, group added)
{
    if (in->group_count == in->most_groups) {
        if (!dag_allocated(&in->draft->source, MO_MAKE_ROOM(in->groups, in->most_groups)))
            return false;
        in->most_groups++;
    }
    added.end = in->mention_count;
    in->groups[in->group_count++] = added;
    return true;
}

/* a, b:port, c. The first name is already taken. */
static bool read_nodes(reader *in, dot_token node)
{
    group nodes = {.begin = in->mention_count};
    while (mention(in, node)) {
        while (skip(in, ':'))
            if (!take_name(in, &node))
                return refuse_next(in, "a port after ':'");
        if (!skip(in, ','))
            return add_group(in, nodes);
        if (!take_name(in, &node))
            return refuse_next(in, "a task after ','");
    }
    return false;
}

static bool starts_subgraph(const reader *in)
{
    return in->tokens.next.kind == '{' || dot_is_keyword(in->tokens.next, "subgraph");
}

static bool open_subgraph(reader *in)
{
    if (in->depth == DEEPEST)
        return DAG_FAIL(&in->draft->source, in->tokens.next.line,
                        "subgraphs are nested deeper than the limit of %d", DEEPEST);
    scope inner = in->scopes[in->depth];
    inner.whole = (group){.begin = in->mention_count, .is_subgraph = true};
    inner.first_group = in->group_count;
    dot_token name;
    if (skip_keyword(in, "subgraph") && take_name(in, &name)) {
        size_t known = in->subgraphs.count;
        uint32_t number = dag_dictionary_add(&in->subgraphs, name.text, name.length);
        if (!dag_allocated(&in->draft->source, number != DAG_NONE))
            return false;
        inner.whole.is_reopened = number < known;
    }
    in->scopes[++in->depth] = inner;
    return skip(in, '{') || refuse_next(in, "'{'");
}

/* `bytes` is NaN if the statement has no size. */
static bool join(reader *in, size_t line, group from, group to, double bytes)
{
    if (from.is_reopened || to.is_reopened)
        return DAG_FAIL(
            &in->draft->source, line,
            "an edge ends at a subgraph whose name was used before; list its tasks, as in {a b}");
    bool joined =
        dag_draft_admits_edges(in->draft, line, (from.end - from.begin) * (to.end - to.begin));
    for (size_t p = from.begin; joined && p < from.end; p++)
        for (size_t c = to.begin; joined && c < to.end; c++) {
            joined = dag_draft_edge_add(in->draft, line, in->mentioned[p], in->mentioned[c],
                                        isnan(bytes) ? in->scopes[in->depth].bytes : bytes);
            if (joined && !isnan(bytes)) /* above any default */
                in->draft->edges[in->draft->edge_count - 1].rank += DAG_MOST_EDGES;
        }
    return joined;
}

static bool end_statement(reader *in, size_t line)
{
    const scope *own = &in->scopes[in->depth];
    const group *groups = in->groups + own->first_group;
    size_t count = in->group_count - own->first_group;
    in->group_count = own->first_group;
    double size = NAN;
    bool read = read_attributes(in, count == 1 && groups->is_subgraph ? NULL : &size);
    for (size_t g = 1; read && g < count; g++)
        read = join(in, line, groups[g - 1], groups[g], size);
    if (count == 1 && !isnan(size))
        for (size_t i = groups->begin; i < groups->end; i++)
            dag_mention_of(in->draft, in->mentioned[i])->work = size;
    return read;
}

/* After a group. A subgraph leaves the statement in hand until its '}'. */
static bool continue_statement(reader *in, size_t line)
{
    while (skip(in, DOT_ARROW)) {
        if (starts_subgraph(in))
            return open_subgraph(in);
        dot_token node;
        if (!take_name(in, &node))
            return refuse_next(in, "a task after '->'");
        if (!read_nodes(in, node))
            return false;
    }
    return end_statement(in, line);
}

static bool read_defaults(reader *in, double *size)
{
    return in->tokens.next.kind == '['
               ? read_attributes(in, size)
               : refuse_next(in, "'[' after graph, node or edge (a task so named needs quotes)");
}

static bool read_statement(reader *in)
{
    scope *own = &in->scopes[in->depth];
    size_t line = in->tokens.next.line;
    if (skip(in, ';'))
        return true;
    if (in->depth > 0 && skip(in, '}')) {
        in->depth--;
        return add_group(in, own->whole) && continue_statement(in, line);
    }
    if (starts_subgraph(in))
        return open_subgraph(in);
    if (skip_keyword(in, "node"))
        return read_defaults(in, &own->flops);
    if (skip_keyword(in, "edge"))
        return read_defaults(in, &own->bytes);
    if (skip_keyword(in, "graph"))
        return read_defaults(in, NULL);
    dot_token name;
    if (!take_name(in, &name))
        return refuse_next(in, "a task, an edge or '}'");
    if (skip(in, '='))
        return take_name(in, &name) || refuse_next(in, "a value after '='");
    return read_nodes(in, name) && continue_statement(in, line);
}

static bool read_graph(reader *in)
{
    dot_token name;
    dot_take(&in->tokens);
    skip_keyword(in, "strict");
    if (!skip_keyword(in, "digraph"))
        return refuse_next(in, "'digraph', since a workflow's edges have a direction");
    take_name(in, &name);
    if (!skip(in, '{'))
        return refuse_next(in, "'{'");
    while (in->depth > 0 || !skip(in, '}'))
        if (!read_statement(in))
            return false;
    skip(in, ';');
    return in->tokens.next.kind == DOT_END || refuse_next(in, "nothing after the graph's '}'");
}

bool dag_read_dot(dag_draft *draft)
{
    draft->input->format = "DOT";
    draft->counts_flops = true;
    reader in = {.draft = draft,
                 .scopes = {{.bytes = NAN}},
                 .tokens = {.source = &draft->source, .at = draft->source.text, .line = 1}};
    read_graph(&in);
    free(in.mentioned);
    free(in.groups);
    dag_dictionary_release(&in.subgraphs);
    return draft->source.status == MO_OK;
}
