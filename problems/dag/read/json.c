#include "problems/dag/read/json.h"

#include <string.h>

/* Moves to the next character that is not blank. */
static char peek(dag_json *json)
{
    json->at += strspn(json->at, " \t\n");
    return *json->at;
}

static bool refuse_at(dag_json *json, const char *place, const char *fault)
{
    size_t line = dag_source_line(json->source, place);
    if (place[strspn(place, " \t\n")] == '\0')
        return DAG_FAIL(json->source, line, DAG_CUT_SHORT);
    const char *line_start = place;
    while (line_start > json->source->text && line_start[-1] != '\n')
        line_start--;
    return DAG_FAIL(json->source, line, "this is not valid JSON at column %td: %s",
                    place - line_start + 1, fault);
}

static json_t *parse(dag_json *json, json_t **kept)
{
    dag_source *source = json->source;
    if (source->status != MO_OK)
        return NULL;
    peek(json);
    json->line = dag_source_line(source, json->at);
    json_decref(*kept);
    json_error_t fault;
    *kept = json_loadb(json->at, source->length - (size_t)(json->at - source->text),
                       JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK |
                           JSON_REJECT_DUPLICATES,
                       &fault);
    json->at += fault.position;
    if (*kept)
        return *kept;
    if (json_error_code(&fault) == json_error_stack_overflow)
        dag_source_refuse(source, dag_source_line(source, json->at),
                          "lists and objects are nested deeper than the limit of %d",
                          JSON_PARSER_MAX_DEPTH);
    else
        refuse_at(json, json->at,
                  json_error_code(&fault) == json_error_invalid_utf8 ? "save it in UTF-8"
                                                                     : fault.text);
    return NULL;
}

json_t *dag_json_take(dag_json *json)
{
    return parse(json, &json->value);
}

bool dag_json_skip_null(dag_json *json)
{
    return peek(json) == 'n' && dag_json_take(json);
}

bool dag_json_enter(dag_json *json, char bracket, const char *what)
{
    if (json->source->status != MO_OK)
        return false;
    char found = peek(json);
    json->line = dag_source_line(json->source, json->at);
    if (found == '\0')
        return DAG_FAIL(json->source, json->line, DAG_CUT_SHORT);
    if (found != bracket)
        return DAG_FAIL(json->source, json->line, "%s must be %s", what,
                        bracket == '{' ? "a JSON object, {...}" : "a list, [...]");
    json->at++;
    json->has_just_entered = true;
    return true;
}

static bool step(dag_json *json, char closing)
{
    if (json->source->status != MO_OK)
        return false;
    bool is_first = json->has_just_entered;
    json->has_just_entered = false;
    char found = peek(json);
    if (found != closing && is_first)
        return true;
    if (found != closing && found != ',')
        return refuse_at(json, json->at,
                         closing == '}' ? "',' or '}' expected" : "',' or ']' expected");
    const char *mark = json->at++;
    if (found == ',' && peek(json) == closing)
        return refuse_at(json, mark, "no comma may follow the last item");
    return found == ',';
}

bool dag_json_next_item(dag_json *json)
{
    return step(json, ']');
}

const char *dag_json_next_key(dag_json *json)
{
    if (!step(json, '}'))
        return NULL;
    if (peek(json) != '"')
        refuse_at(json, json->at, "a key in double quotes expected");
    if (parse(json, &json->key) && peek(json) != ':')
        refuse_at(json, json->at, "':' expected");
    if (json->source->status != MO_OK)
        return NULL;
    json->at++;
    return json_string_value(json->key);
}

bool dag_json_finish(dag_json *json)
{
    if (json->source->status == MO_OK && peek(json) != '\0')
        refuse_at(json, json->at, "text follows the last '}'");
    json_decref(json->key);
    json_decref(json->value);
    return json->source->status == MO_OK;
}
