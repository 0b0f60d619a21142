/* The landscape plugin: where to restore land so that habitat is best connected. */
#include <math.h>

#include <metaopt/plugin.h>

#include "problems/landscape/input/open.h"

#define OPTIONAL_FILE(name, help)                                                                  \
    {name, MO_TYPE_FILE, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL, help}
#define OPTIONAL_TEXT(name, help)                                                                  \
    {name, MO_TYPE_TEXT, MO_PARAMETER_OPTIONAL, NULL, 0, 0, NULL, help}
#define OPTIONAL_AMOUNT(name, help)                                                                \
    {name, MO_TYPE_REAL, MO_PARAMETER_OPTIONAL, NULL, 0, INFINITY, NULL, help}

static const mo_parameter parameters[] = {
    OPTIONAL_FILE("raster", "the land use: a projected raster of class codes, such as a GeoTIFF"),
    OPTIONAL_TEXT("habitat", "the classes that are habitat, as in 41-43,90"),
    OPTIONAL_FILE("classes", "a CSV table with the column class, and any of name, habitat, "
                             "resistance, cost, becomes and suitability"),
    OPTIONAL_FILE("resistance", "a table of class and resistance: a number from 1, or barrier"),
    OPTIONAL_FILE("costs", "a table of class and cost, for converting a hectare"),
    OPTIONAL_FILE("transitions", "a table of class and becomes: a habitat class, or no"),
    OPTIONAL_TEXT("locked", "rasters on the same grid, separated by commas; a cell that is not 0 "
                            "in one of them is never converted"),
    {"edge", MO_TYPE_INTEGER, 0, "1", 0, LAND_MOST_EDGE, NULL,
     "the cells at the rim of habitat that are not core"},
    {"min-area", MO_TYPE_REAL, 0, "0", 0, INFINITY, NULL, "the least core of a patch, in hectares"},
    {"links", MO_TYPE_CHOICE, MO_PARAMETER_OPTIONAL, NULL, 0, 0, "least-cost|straight",
     "how distances are measured; least-cost if resistances are given"},
    OPTIONAL_AMOUNT("distance", "how far the species disperses: metres, times resistance for "
                                "least-cost links; needed unless connections are not distances"),
    {"probability", MO_TYPE_REAL, 0, "0.5", 0, 1, NULL, "the chance of crossing that distance"},
    OPTIONAL_AMOUNT("threshold", "patches within it are linked, for IIC; the distance if left out"),
    {"budget", MO_TYPE_REAL, 0, "0", 0, INFINITY, NULL, "what a plan may spend; 0 only analyses"},
    {"budget-unit", MO_TYPE_CHOICE, MO_PARAMETER_OPTIONAL, NULL, 0, 0, "hectares|money",
     "money if costs are given"},
    {"quality", MO_TYPE_REAL, MO_PARAMETER_OPTIONAL, NULL, 0, 1, NULL,
     "the weight of habitat quality against connectivity; 0.1 if suitabilities are given, else 0"},
    {"candidates", MO_TYPE_INTEGER, 0, "200000", 1, LAND_MOST_CANDIDATES, NULL,
     "the most sites of a raster to choose among"},
    OPTIONAL_FILE("nodes", "in place of a raster, Conefor's node file: id, attribute, and perhaps "
                           "0 for a candidate and its cost"),
    OPTIONAL_FILE("connections", "Conefor's connection file: id, id and value"),
    {"connection-type", MO_TYPE_CHOICE, 0, "distance", 0, 0, "distance|probability|adjacency",
     "what those values are"},
    OPTIONAL_AMOUNT("total-area", "of the landscape round the nodes, for PC and IIC"),
    {0},
};
_Static_assert(LAND_MOST_CANDIDATES == 200000, "the default of 'candidates' is the most");

MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "landscape", .revision = 2,
          .summary = "where to restore land so that habitat is best connected",
          .description = "Finds the patches of a land-use raster, or reads Conefor's files, and "
                         "reports how well they are connected (PC, IIC and ECA) and how much "
                         "each matters (dPC). With a budget it chooses what to restore. --out "
                         "also writes the plan, a map and tables.",
          .example = "-p raster=examples/landscape/valley.asc "
                     "-p classes=examples/landscape/classes.csv -p distance=500 "
                     "-p budget=60000 --evals 2000 --out plan",
          .parameters = parameters, .open = land_open, .evaluate = land_evaluate,
          .close = land_close, .extension = land_extension);
