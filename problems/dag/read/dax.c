/* Pegasus DAX: <adag> holds each <job> with its <uses>, and each <child> with its <parent>. */
#include <expat.h>
#include <stdio.h>
#include <string.h>

#include "problems/dag/read/formats.h"

enum { DEEPEST = 64, PIECE = 1 << 22, LONGEST_DECLARATION = 100 };

typedef struct reader {
    dag_draft *draft;
    XML_Parser parser;
    size_t depth, line;
    uint32_t job, child; /* the open element's name, or DAG_NONE */
} reader;

#define REFUSE(in, ...) DAG_FAIL(&(in)->draft->source, (in)->line, __VA_ARGS__)

static bool is_element(const char *tag, const char *name)
{
    const char *colon = strrchr(tag, ':');
    return strcasecmp(colon ? colon + 1 : tag, name) == 0;
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcasecmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

static bool read_name(reader *in, const char *tag, const char **attributes, const char *key,
                      uint32_t *name)
{
    const char *text = attribute(attributes, key);
    return text ? dag_draft_name(in->draft, in->line, text, strlen(text), name)
                : REFUSE(in, "<%.40s> has no '%s'", tag, key);
}

/* Leaves *number as it is if there is no text. */
static bool read_number(reader *in, const char *text, const char *what, double *number)
{
    return !text || dag_plain_number(text, strlen(text), number) ||
           REFUSE(in, "the %s must be a number such as 12.5, not '%.40s'", what, text);
}

static bool read_runtime(reader *in, const char *text)
{
    return read_number(in, text, "runtime", &dag_mention_of(in->draft, in->job)->work);
}

static bool read_kind(reader *in, const char *text)
{
    if (!text)
        return true;
    dag_dictionary *kinds = &in->draft->storage->kinds;
    uint32_t kind = dag_dictionary_add(kinds, text, strlen(text));
    if (kind != DAG_NONE)
        dag_mention_of(in->draft, in->job)->kind = kinds->names[kind];
    return dag_allocated(&in->draft->source, kind != DAG_NONE);
}

static bool read_use(reader *in, const char **attributes)
{
    const char *link = attribute(attributes, "link");
    bool is_read = link && (strcasecmp(link, "input") == 0 || strcasecmp(link, "inout") == 0);
    bool is_written = link && (strcasecmp(link, "output") == 0 || strcasecmp(link, "inout") == 0);
    if (!is_read && !is_written)
        return true;
    const char *file = attribute(attributes, "file");
    if (!file || !*file)
        file = attribute(attributes, "name");
    if (!file)
        return REFUSE(in, "<uses> has no 'file'");
    double bytes = NAN;
    return read_number(in, attribute(attributes, "size"), "size", &bytes) &&
           (!is_read || dag_draft_use(in->draft, in->job, file, false, bytes)) &&
           (!is_written || dag_draft_use(in->draft, in->job, file, true, bytes));
}

static bool read_element(reader *in, const char *tag, const char **attributes)
{
    if (in->depth > DEEPEST)
        return REFUSE(in, "elements are nested deeper than the limit of %d", DEEPEST);
    if (in->depth == 1 && !is_element(tag, "adag"))
        return REFUSE(in, "this XML starts with <%.40s>, but Pegasus DAX with <adag>", tag);
    if (in->depth == 2)
        in->job = in->child = DAG_NONE;
    if (in->depth == 2 &&
        (is_element(tag, "job") || is_element(tag, "dax") || is_element(tag, "dag")))
        return read_name(in, tag, attributes, "id", &in->job) &&
               dag_draft_declare(in->draft, in->line, in->job) &&
               read_kind(in, attribute(attributes, "name")) &&
               read_runtime(in, attribute(attributes, "runtime"));
    if (in->depth == 2 && is_element(tag, "child"))
        return read_name(in, tag, attributes, "ref", &in->child);
    if (in->depth == 3 && in->job != DAG_NONE && is_element(tag, "uses"))
        return read_use(in, attributes);
    uint32_t parent = 0;
    if (in->depth == 3 && in->child != DAG_NONE && is_element(tag, "parent"))
        return read_name(in, tag, attributes, "ref", &parent) &&
               dag_draft_edge_add(in->draft, in->line, parent, in->child, 0);
    return true;
}

static void XMLCALL open_element(void *context, const char *tag, const char **attributes)
{
    reader *in = context;
    in->depth++;
    in->line = XML_GetCurrentLineNumber(in->parser);
    if (!read_element(in, tag, attributes))
        XML_StopParser(in->parser, XML_FALSE);
}

static void XMLCALL close_element(void *context, const char *tag)
{
    (void)tag;
    ((reader *)context)->depth--;
}

/* Entities and attributes' defaults are declared here; either can blow a small file up. */
static void XMLCALL open_doctype(void *context, const char *name, const char *system_id,
                                 const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    reader *in = context;
    if (!has_declarations)
        return;
    dag_source_refuse(&in->draft->source, XML_GetCurrentLineNumber(in->parser),
                      "entity declarations and others in <!DOCTYPE [...]> are refused, since they "
                      "can expand without limit; write their text out");
    XML_StopParser(in->parser, XML_FALSE);
}

static bool refuse_malformed(reader *in)
{
    in->line = XML_GetCurrentLineNumber(in->parser);
    enum XML_Error fault = XML_GetErrorCode(in->parser);
    if (fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN ||
        fault == XML_ERROR_PARTIAL_CHAR)
        return REFUSE(in, DAG_CUT_SHORT);
    return dag_allocated(&in->draft->source, fault != XML_ERROR_NO_MEMORY) &&
           REFUSE(in, "this is not valid XML at column %zu: %s",
                  (size_t)XML_GetCurrentColumnNumber(in->parser) + 1, XML_ErrorString(fault));
}

/* The text is no longer UTF-16, whatever it declares. */
static const char *encoding_of(const char *text)
{
    char declaration[LONGEST_DECLARATION];
    snprintf(declaration, sizeof declaration, "%.*s", (int)strcspn(text, ">"), text);
    return strcasestr(declaration, "ISO-8859-1") ? "ISO-8859-1" : "UTF-8";
}

bool dag_read_dax(dag_draft *draft)
{
    draft->input->format = "Pegasus DAX";
    char *text = draft->source.text;
    size_t left = draft->source.length;
    /* XML wants its declaration first, so blank lines above it move behind it. */
    size_t blanks = strspn(text, " \t\n");
    const char *end = strncmp(text + blanks, "<?xml", 5) == 0 ? strstr(text, "?>") : NULL;
    if (blanks && end) {
        size_t breaks = dag_source_line(&draft->source, text + blanks) - 1;
        size_t length = (size_t)(end + 2 - text) - blanks;
        memmove(text, text + blanks, length);
        memset(text + length, ' ', blanks);
        memset(text + length, '\n', breaks);
    }
    reader in = {.draft = draft, .parser = XML_ParserCreate(encoding_of(text))};
    if (!dag_allocated(&draft->source, in.parser))
        return false;
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, open_element, close_element);
    XML_SetStartDoctypeDeclHandler(in.parser, open_doctype);
    bool read = true;
    /* In pieces, because Expat copies what it is given. */
    for (size_t piece = 0; read && left > 0; text += piece, left -= piece) {
        piece = left < PIECE ? left : PIECE;
        read = XML_Parse(in.parser, text, (int)piece, piece == left) == XML_STATUS_OK ||
               refuse_malformed(&in);
    }
    XML_ParserFree(in.parser);
    return read;
}
