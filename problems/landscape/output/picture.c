/* plan.png: the view, with its title, legend and scale. */
#include <limits.h>
#include <string.h>

#include "problems/common/writing.h"
#include "problems/landscape/output/view.h"

enum { MOST_WIDTH = 1400, MOST_HEIGHT = 1000, LEAST_WIDTH = 520 };
enum { MARGIN = 32, HEAD = 108, PANEL = 330, SWATCH = 30, LINE = 33, LETTERS = 13, ROWS_BELOW = 3 };

/* Room for every entry of the legend, and for the scale. */
enum { PANEL_HEIGHT = (LAND_COVERS + LAND_STRENGTHS + 4) * LINE };

#define INK ((land_colour){35, 35, 35})
#define PALE_INK ((land_colour){95, 95, 95})

static void letter(land_canvas *canvas, double x, double y, const char *text)
{
    land_draw_text(canvas, (land_spot){x, y}, LETTERS, (land_pen){1.55, INK}, text);
}

static void draw_frame(land_canvas *canvas, int left, int top, int width, int height)
{
    land_draw_box(canvas, left - 1, top - 1, width + 2, 1, PALE_INK);
    land_draw_box(canvas, left - 1, top + height, width + 2, 1, PALE_INK);
    land_draw_box(canvas, left - 1, top, 1, height, PALE_INK);
    land_draw_box(canvas, left + width, top, 1, height, PALE_INK);
}

/* Four digits, or all those before the point in groups of three. */
static mo_number_text brief(double value)
{
    if (value < 999.95 || value >= 1e15)
        return mo_number_rounded(value, 4);
    mo_number_text plain = report_amount(round(value)), grouped = {0};
    size_t digits = strlen(plain.text);
    for (size_t from = 0, to = 0; from < digits; from++) {
        if (from > 0 && (digits - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = plain.text[from];
    }
    return grouped;
}

static void draw_title(land_canvas *canvas, const land_outcome *found)
{
    const land_problem *problem = found->problem;
    const land_plan *plan = found->delivered;
    double before = found->before.indices.eca, gain = land_gain(found, plan);
    char title[160], detail[240];
    if (plan->count == 0) {
        snprintf(title, sizeof title, "Habitat network: %zu patch%s, %s ha", found->before.patches,
                 found->before.patches == 1 ? "" : "es", brief(found->before.area).text);
        snprintf(detail, sizeof detail, "The equivalent connected area is %s ha.",
                 brief(before).text);
    } else {
        snprintf(title, sizeof title, "Restoration plan: %s ha%s%s", brief(plan->hectares).text,
                 problem->is_in_money ? " at a cost of " : "",
                 problem->is_in_money ? brief(plan->forecast.cost).text : "");
        int length = snprintf(detail, sizeof detail,
                              "The equivalent connected area goes from %s ha to %s ha",
                              brief(before).text, brief(plan->state.indices.eca).text);
        snprintf(detail + length, sizeof detail - (size_t)length,
                 before > 0 && gain > 0 ? " (+%s%%)." : ".", report_percent(gain / before).text);
    }
    land_draw_text(canvas, (land_spot){MARGIN, MARGIN + 21}, 21, (land_pen){3, INK}, title);
    land_draw_text(canvas, (land_spot){MARGIN, MARGIN + 54}, 14, (land_pen){1.6, PALE_INK}, detail);
}

/* The legend's entries go down columns of so many rows. */
typedef struct legend {
    int left, top, rows, count;
} legend;

typedef struct corner {
    int left, top;
} corner;

/* Writes an entry's words, and returns the place of its sample. */
static corner add_entry(land_canvas *canvas, legend *list, const char *words)
{
    corner at = {list->left + list->count / list->rows * PANEL,
                 list->top + list->count % list->rows * LINE};
    list->count++;
    letter(canvas, at.left + SWATCH + 14, at.top + 16, words);
    return at;
}

static void draw_legend(land_canvas *canvas, const land_view *view, legend *list)
{
    static const char *const covers[LAND_COVERS] = {[LAND_COVER_RESTORED] = "Land to restore",
                                                    [LAND_COVER_CORE] = "Patch core",
                                                    [LAND_COVER_HABITAT] = "Other habitat",
                                                    [LAND_COVER_OPEN] = "Other land, restorable",
                                                    [LAND_COVER_FIXED] =
                                                        "Other land, not restorable",
                                                    [LAND_COVER_LOCKED] = "Locked land",
                                                    [LAND_COVER_NO_DATA] = "No data"};
    const int height = 20;
    for (land_cover cover = 0; cover < LAND_COVERS; cover++) {
        if (!view->has_cover[cover])
            continue;
        bool is_enlarged = cover == LAND_COVER_RESTORED && view->has_dots;
        corner at =
            add_entry(canvas, list, is_enlarged ? "Land to restore (enlarged)" : covers[cover]);
        for (int y = at.top; y < at.top + height; y++)
            for (int x = at.left; x < at.left + SWATCH; x++)
                land_draw_box(canvas, x, y, 1, 1, land_cover_colour(cover, x, y));
        draw_frame(canvas, at.left, at.top, SWATCH, height);
    }
    double probability = view->found->problem->rules.probability;
    for (land_strength strength = 0; strength < LAND_STRENGTHS; strength++) {
        if (!view->has_corridor[strength])
            continue;
        char text[120];
        snprintf(
            text, sizeof text, "Link, chance %s%% to %s%%",
            report_percent(strength == LAND_STRONG ? probability : LAND_LEAST_DRAWN_CHANCE).text,
            report_percent(strength == LAND_STRONG ? 1 : probability).text);
        corner at = add_entry(canvas, list, text);
        land_stroke sample = {{at.left + 1, at.top + 10.5}, {at.left + SWATCH - 1, at.top + 10.5}};
        land_draw_strokes(canvas, &sample, 1, land_corridor_pen(strength));
    }
    if (view->has_ids) {
        corner at = add_entry(canvas, list, "Key patch (id in patches.csv)");
        land_draw_id(canvas, (land_spot){at.left + SWATCH / 2.0, at.top + 10}, "n");
    }
}

/* The longest bar of 1, 2 or 5 times a power of ten that fits. */
static void draw_scale(land_canvas *canvas, const land_view *view, int left, int top)
{
    double room = (PANEL - 110) / view->metre_pixels, metres = 1;
    while (metres > room)
        metres /= 10;
    while (10 * metres <= room)
        metres *= 10;
    metres *= 5 * metres <= room ? 5 : 2 * metres <= room ? 2 : 1;
    int length = (int)round(metres * view->metre_pixels);
    land_draw_box(canvas, left, top + 26, length / 2, 6, INK);
    draw_frame(canvas, left, top + 26, length, 6);
    char text[48];
    snprintf(text, sizeof text, "%s %s",
             report_amount(metres >= 1000 ? metres / 1000 : metres).text,
             metres >= 1000 ? "km" : "m");
    letter(canvas, left - 2, top + 17, "0");
    letter(canvas, left + length - land_text_width(LETTERS, text) / 2, top + 17, text);
}

static void draw_north(land_canvas *canvas, double x, double top)
{
    const land_stroke arrow[] = {{{x, top + 34}, {x, top + 4}},
                                 {{x - 6, top + 14}, {x, top + 4}},
                                 {{x + 6, top + 14}, {x, top + 4}}};
    land_draw_strokes(canvas, arrow, 3, (land_pen){2, INK});
    letter(canvas, x - land_text_width(LETTERS, "N") / 2, top - 4, "N");
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

land_canvas land_draw_map(const land_outcome *found)
{
    land_view view = land_view_fit(found, MOST_WIDTH, MOST_HEIGHT);
    view.left = MARGIN;
    view.top = HEAD;
    /* The legend goes beside the map, or below a low one that has room for five columns. */
    bool is_below = view.width >= 5 * PANEL && view.height < PANEL_HEIGHT;
    legend list = is_below ? (legend){MARGIN, HEAD + view.height + MARGIN, ROWS_BELOW, 0}
                           : (legend){2 * MARGIN + view.width, HEAD, INT_MAX, 0};
    land_canvas canvas = {.width =
                              2 * MARGIN + larger(view.width, LEAST_WIDTH) + (is_below ? 0 : PANEL),
                          .height = HEAD + view.height + PANEL_HEIGHT + MARGIN};
    size_t size = (size_t)canvas.width * (size_t)canvas.height * sizeof *canvas.pixels;
    canvas.pixels = malloc(size);
    if (!canvas.pixels)
        return canvas;
    memset(canvas.pixels, 255, size);
    draw_frame(&canvas, view.left, view.top, view.width, view.height);
    land_view_draw(&view, &canvas);
    draw_title(&canvas, found);
    draw_legend(&canvas, &view, &list);
    corner scale = is_below ? (corner){MARGIN + view.width - PANEL + MARGIN, list.top + LINE}
                            : (corner){list.left, list.top + (list.count + 1) * LINE};
    draw_scale(&canvas, &view, scale.left, scale.top);
    if (found->problem->place.has_transform)
        draw_north(&canvas, scale.left + PANEL - 50, scale.top);
    canvas.height = larger(HEAD + view.height, scale.top + 2 * LINE - 10) + MARGIN;
    return canvas;
}
