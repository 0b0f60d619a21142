/* Conefor's node and connection files. */
#ifndef MO_LANDSCAPE_CONEFOR_H
#define MO_LANDSCAPE_CONEFOR_H

#include "core/base/fields.h"
#include "core/base/lines.h"

enum { LAND_MOST_CONNECTIONS = 10000000 };

typedef struct land_node {
    double id;
    size_t line;
    bool is_candidate;
    mo_spelt_number attribute, cost; /* the second is NaN unless a candidate has one */
} land_node;

typedef struct land_connection {
    uint32_t from, to; /* places among the nodes, the lower first */
    size_t line;
    mo_spelt_number value;
} land_connection;

/* In the order of the parameter's choices. */
typedef enum land_connection_type {
    LAND_DISTANCE,
    LAND_PROBABILITY,
    LAND_ADJACENCY
} land_connection_type;

/* Start it zeroed, and release it whatever the readers return. */
typedef struct land_conefor {
    const char *node_file;
    land_node *nodes; /* as the file has them */
    size_t node_count, candidate_count;
    struct land_id {
        double id;
        uint32_t place;
    } *ids; /* rising */

    /* Each pair once, in rising order. Of two values for a pair it has the likelier. */
    land_connection *connections;
    size_t connection_count;
    size_t unequal_lines[2]; /* the first two that give a pair values far apart; or 0 */

    /* These are of the file that was read last. */
    size_t doubtful_line; /* of mo_marks_doubt */
    size_t skipped_line;  /* the first that was passed over though it may be a row; or 0 */
    mo_error doubt;       /* how a header contradicts the reading, or empty */
} land_conefor;

mo_status land_nodes_read(FILE *file, const char *name, land_conefor *conefor, mo_error *error);
mo_status land_connections_read(FILE *file, const char *name, land_connection_type type,
                                land_conefor *conefor, mo_error *error);
void land_conefor_release(land_conefor *conefor);

#endif
