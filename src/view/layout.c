/* Divides the screen into rectangles for its parts, and fits each lane's world into its pane. */
#include "parts.h"
#include "view/paint/large.h"

enum {
    TIMELINE_ROWS = 2,
    ALPHA_ROWS = 2,
    STATUS_ROWS = 2,
    COLS_FOR_TWO_TOOL_ROWS = 79,
    ROWS_FOR_NET_COUNTS = 7,
    LOG_ROWS = 4,
    LEAST_PLOT_ROWS = 6,
    LEAST_WORLD_ROWS = 3,
    LEAST_WORLD_COLS = 12,
    ROWS_FOR_LARGE_NUMBER = 17, /* a pane with fewer has none above its world */
    LESSON_ROWS_FOR_LARGE_NUMBER = 21,
    LEAST_LARGE_NUMBER_COLS = 24,
    MOST_LARGE_NUMBER_COLS = 36,
    ROWS_FOR_LANES_BELOW_FIX = 16,
    ROWS_FOR_NOTES_AND_LOOPS = 32,
    LEAST_ROWS_ABOVE_LOOPS = 4,
    WIDTH_OF_A_READOUT = 38,
    TALL_SCREEN_ROWS = 36,
};

/* Instruments are added unasked only if the world keeps at least this fraction of its size. */
#define LEAST_WORLD_SHARE 0.8
#define CLOSE_UP_ZOOM 2.5

typedef struct {
    int across, down;
} Tiling;

/* The scale at which the world fits in that many cells, with room around it for its walls. */
static double fitting_scale(const WorldDef *world, int cols, int rows) {
    const int sides = world->walls == WALLS_BOX || world->walls == WALLS_WRAP ? 2 : 0;
    const int ends = walls_have_floor(world->walls) ? 2 : 0;
    return min_of(int_max(1, cols - sides) / world->size.x,
                  2 * int_max(1, rows - ends) / world->size.y);
}

/* Whether to show the scene's close-up. The tools, or any use of the camera, turn it off. */
static bool is_close_up(const View *view, const Sim *sim, const Lane *lane) {
    const CameraDef *const camera = view_camera(view, lane);
    return sim->scene->view.has_close_up && sim_has_drawn(sim, lane) && camera->zoom == 1 &&
           !camera->has_centre && camera->follow.name.stem == 0 && !view->toolbox.is_open;
}

Viewport layout_viewport(const View *view, const Sim *sim, const Picture *picture, Rect rect) {
    const Lane *const lane = &sim->lanes[picture->lane];
    const bool is_close = is_close_up(view, sim, lane);
    const double zoom = is_close ? CLOSE_UP_ZOOM : view_camera(view, lane)->zoom;
    const WorldDef *const world = world_def(picture->world);
    Viewport viewport = {rect, {0, 0}, fitting_scale(world, rect.cols, rect.rows) * zoom};
    const Vec2 middle = {rect.col + rect.cols / 2.0, rect.row + rect.rows / 2.0};
    viewport.origin =
        vec_sub(middle, viewport_to_cell(&viewport,
                                         is_close ? lane->scene->view.close_up : picture->camera));
    if (!picture->follows) {
        /* The floor and the left wall go on cell boundaries, so that bodies rest right on them. */
        const Vec2 corner = viewport_to_cell(&viewport, world->origin);
        viewport.origin = vec_add(viewport.origin,
                                  (Vec2){round(corner.x) - corner.x, round(corner.y) - corner.y});
    } else if (walls_have_floor(world->walls)) {
        /* There is nothing to see below the floor, so it rises no higher than the last row. */
        const double floor_row = viewport_to_cell(&viewport, world->origin).y;
        viewport.origin.y += max_of(0, rect.row + rect.rows - 1 - floor_row);
    }
    return viewport;
}

static double tiled_scale(const WorldDef *world, Tiling tiling, Rect stage) {
    return fitting_scale(world, stage.cols / tiling.across, stage.rows / tiling.down - 1);
}

/* Only four lanes go two by two, since three would leave a quarter of the stage empty. */
static Tiling best_tiling(const WorldDef *world, int count, Rect stage) {
    const Tiling choices[] = {{count, 1}, {1, count}, {2, 2}};
    Tiling best = choices[0];
    for (size_t i = 1; i < (count == 4 ? 3U : 2U); i++) {
        best = tiled_scale(world, choices[i], stage) > tiled_scale(world, best, stage) ? choices[i]
                                                                                       : best;
    }
    return best;
}

/* What the loops leave of the stage has another shape than the scene chose its layout for. */
static Tiling choose_tiling(const Layout *layout, const View *view, const WorldDef *world,
                            int count) {
    const bool is_chosen =
        (view->layout == LAYOUT_COLUMNS || view->layout == LAYOUT_ROWS) && layout->loops.rows == 0;
    return !is_chosen                    ? best_tiling(world, count, layout->stage)
           : view->layout == LAYOUT_ROWS ? (Tiling){1, count}
                                         : (Tiling){count, 1};
}

/* Whether the wires of a match run between a pane and the next. Two by two, both rows get a gap. */
static bool has_wires_after(const Sim *sim, Tiling tiling, Rect stage, int lane) {
    const bool has_room = tiling.across > 1
                              ? stage.cols / tiling.across >= LEAST_WORLD_COLS + WIRE_COLS
                              : stage.rows / tiling.down > LEAST_WORLD_ROWS + WIRE_ROWS;
    return has_room && lane + 1 < tiling.across * tiling.down &&
           seat_has_member(&sim->seats[lane], lane + 1) &&
           (tiling.across == 1 || (lane + 1) % tiling.across != 0);
}

/* The gaps for wires that come before the tile at that place in its row or its column. */
static int gaps_before(const Sim *sim, Tiling tiling, Rect stage, int place) {
    const bool is_square = tiling.across > 1 && tiling.down > 1;
    int gaps = 0;
    for (int i = 0; i < place; i++) {
        gaps += has_wires_after(sim, tiling, stage, i) ||
                (is_square && has_wires_after(sim, tiling, stage, i + tiling.across));
    }
    return gaps;
}

/* Tiles are all the same size, so that the lanes have the same scale. One column separates them. */
static Rect tile(const Sim *sim, Rect stage, Tiling tiling, int index, Rect *wires) {
    const bool is_stack = tiling.across == 1;
    const int all = gaps_before(sim, tiling, stage, (is_stack ? tiling.down : tiling.across) - 1);
    const int before = gaps_before(sim, tiling, stage, is_stack ? index : index % tiling.across);
    const int gap_cols = is_stack ? 0 : WIRE_COLS + 1;
    const int gap_rows = is_stack ? WIRE_ROWS : 0;
    const int cols = (stage.cols + 1 - all * gap_cols) / tiling.across;
    const int rows = (stage.rows - all * gap_rows) / tiling.down;
    const Rect rect = {stage.col + index % tiling.across * cols + before * gap_cols,
                       stage.row + index / tiling.across * rows + before * gap_rows, cols - 1,
                       rows};
    if (has_wires_after(sim, tiling, stage, index)) {
        *wires = is_stack ? (Rect){rect.col, rect.row + rows, rect.cols, WIRE_ROWS}
                          : (Rect){rect.col + cols, rect.row, WIRE_COLS, rows};
    }
    return rect;
}

static int rows_if_room(Rect rect, bool wanted, int rows) {
    return wanted && rect.rows - rows >= LEAST_WORLD_ROWS ? rows : 0;
}

/* In a lesson the number decides, so it may also go beside the world, if that leaves the world
 * larger or is the only place with room. */
static void take_large_number(Pane *pane, const Scene *scene, Rect *rect) {
    const WorldDef *const world = &scene->settings.world;
    const int cols = int_min(rect->cols / 3, MOST_LARGE_NUMBER_COLS);
    const bool is_lesson = scene_is_lesson(scene);
    const bool fits_beside =
        is_lesson && cols >= LEAST_LARGE_NUMBER_COLS && rect->rows >= LARGE_ROWS;
    const bool fits_above =
        is_lesson ? rect->rows >= LESSON_ROWS_FOR_LARGE_NUMBER
                  : rect->rows >= ROWS_FOR_LARGE_NUMBER && rect->cols >= 2 * WIDTH_OF_A_READOUT;
    if (fits_beside &&
        (!fits_above || fitting_scale(world, rect->cols - cols, rect->rows) >=
                            fitting_scale(world, rect->cols, rect->rows - LARGE_ROWS))) {
        rect->cols -= cols;
        pane->large_number = (Rect){rect->col + rect->cols, rect->row, cols, rect->rows};
    } else if (fits_above) {
        pane->large_number = rect_take_top(rect, LARGE_ROWS);
    }
}

static void take_rows_above(Pane *pane, const Layout *layout, const Sim *sim, int count,
                            Rect *rect) {
    const Scene *const scene = sim->scene;
    pane->header = rect_take_top(rect, count > 1);
    const int readouts =
        lesson_only_lane(sim) == EVERY_LANE || scene->lane_count == 1 ? scene->readout_count : 0;
    const bool is_wide = rect->cols >= 2 * WIDTH_OF_A_READOUT;
    pane->readouts_in_header =
        readouts == 1 && is_wide && count > 1 &&
        (layout->overlaid || scene_is_lesson(scene) || rect->rows <= LEAST_WORLD_ROWS + 1);
    const int per_row = int_max(1, rect->cols / WIDTH_OF_A_READOUT);
    pane->readouts = rect_take_top(
        rect, rows_if_room(*rect, !pane->readouts_in_header, (readouts + per_row - 1) / per_row));
    if (readouts > 0 && !scene->view.has_small_readouts && !readout_is_hash(&scene->readouts[0]) &&
        !layout->overlaid && layout->loops.rows == 0) {
        take_large_number(pane, scene, rect);
    }
}

static void take_rows_below(Pane *pane, const View *view, const Sim *sim, Rect *rect) {
    pane->lag =
        rect_take_bottom(rect, view_shows(view, INSTRUMENT_LAG) && rect->rows >= LEAST_WORLD_ROWS);
    pane->alpha =
        rect_take_bottom(rect, rows_if_room(*rect, view_shows(view, INSTRUMENT_ALPHA), ALPHA_ROWS));
    /* A lane that is no peer leaves these rows empty, so that all worlds have the same scale. */
    const int net_rows = rect->rows >= ROWS_FOR_NET_COUNTS ? 2 : 1;
    pane->net_ticks = rect_take_bottom(rect, rows_if_room(*rect, sim_has_network(sim), net_rows));
    pane->timeline = rect_take_bottom(
        rect, rows_if_room(*rect, view_shows(view, INSTRUMENT_TIMELINE), TIMELINE_ROWS));
}

/* One way to divide a pane between the listing of the rules and the world. */
typedef struct {
    /* The listing's width if it is beside, or its height if above; the other is 0. */
    int cols, rows;
    double shown; /* the fraction of the listing's rows that fit */
    double scale; /* of the world */
} Split;

static int most_listing_rows(const Sim *sim, int cols) {
    int rows = 0;
    for (int i = 0; i < sim->lane_count; i++) {
        rows = int_max(rows, rules_listing_rows(&sim->lanes[i], cols));
    }
    return rows;
}

static Split split_beside(const Sim *sim, Rect rect, bool is_large) {
    int cols = 0;
    for (int i = 0; i < sim->lane_count; i++) {
        cols = int_max(cols, rules_listing_cols(&sim->lanes[i]));
    }
    cols = int_min(cols, is_large ? rect.cols - LEAST_WORLD_COLS : rect.cols / 2);
    const double shown =
        cols < LEAST_CODE_COLS ? 0 : (double)rect.rows / most_listing_rows(sim, cols);
    return (Split){
        cols, 0, min_of(1, shown),
        fitting_scale(world_def(sim->lanes->state.world), rect.cols - cols - 1, rect.rows)};
}

static Split split_above(const Sim *sim, Rect rect, bool is_large) {
    const int wanted = most_listing_rows(sim, rect.cols);
    const int most = int_min(rect.rows - LEAST_WORLD_ROWS, is_large ? rect.rows : rect.rows / 2);
    const int rows = int_max(0, int_min(wanted, most));
    return (Split){0, rows, (double)rows / wanted,
                   fitting_scale(world_def(sim->lanes->state.world), rect.cols, rect.rows - rows)};
}

/* Chooses the split that shows more of the listing or, in a tie, leaves the world larger. All panes
 * use the same one. */
static Split choose_split(const View *view, const Sim *sim, Rect rect) {
    /* A first rule must not shrink the picture under the hands of someone who is building. */
    const bool gives_way = view->code == CODE_RULES_BESIDE && sim_building(sim) != BUILDING_OFF;
    if (view->code == CODE_HIDDEN || gives_way || view_shows_loops(view, sim) ||
        sim->lanes->scene->logic.rules.count == 0) {
        return (Split){0};
    }
    const Split beside = split_beside(sim, rect, view->code == CODE_RULES_LARGE);
    const Split above = split_above(sim, rect, view->code == CODE_RULES_LARGE);
    if (beside.shown != above.shown) {
        return beside.shown > above.shown ? beside : above;
    }
    return beside.shown > 0 && beside.scale >= above.scale ? beside : above;
}

static Rect take_code(Rect *rect, Split split) {
    if (split.cols == 0) {
        return rect_take_top(rect, split.rows);
    }
    rect->cols -= split.cols + 1;
    return (Rect){rect->col + rect->cols + 1, rect->row, split.cols, rect->rows};
}

/* The lanes from `first` on get `count` panes, and any others keep empty ones. */
static void place_panes(Layout *layout, const View *view, const Sim *sim, int first, int count) {
    const Tiling tiling = choose_tiling(layout, view, world_def(sim->lanes->state.world), count);
    Pane *const panes = &layout->panes[first];
    const bool overlaid = layout->overlaid;
    Rect rects[MAX_LANES];
    for (int i = 0; i < count; i++) {
        rects[i] = overlaid ? layout->stage : tile(sim, layout->stage, tiling, i, &panes[i].wires);
        take_rows_above(&panes[i], layout, sim, count, &rects[overlaid ? 0 : i]);
    }
    for (int i = count - 1; i >= 0; i--) {
        take_rows_below(&panes[i], view, sim, &rects[overlaid ? 0 : i]);
    }
    const Split split = choose_split(view, sim, rects[0]);
    for (int i = 0; i < (overlaid ? 1 : count); i++) {
        panes[overlaid ? first_target_lane(view->focus) : i].code = take_code(&rects[i], split);
    }
    for (int i = 0; i < count; i++) {
        panes[i].viewport.rect = rects[overlaid ? 0 : i];
    }
}

/* Puts the loops below the lanes or, if that shows as many of them and leaves the worlds larger,
 * beside them. */
static void take_loops(Layout *layout, const View *view, const Sim *sim, Rect *rest) {
    const LoopListingSize size = loop_listing_size(view, sim, rest->cols);
    const int panes = view_only_lane(view, sim) == EVERY_LANE ? sim->lane_count : 1;
    const WorldDef *const world = world_def(sim->lanes->state.world);
    const int count = size.count;
    const int cols = int_min(count * (size.wanted_cols + 1), rest->cols * 3 / 5);
    Rect above = *rest;
    const Rect below = rect_take_bottom(
        &above, int_max(0, int_min(size.rows, rest->rows - LEAST_ROWS_ABOVE_LOOPS)));
    const Rect left = {rest->col, rest->row, rest->cols - cols, rest->rows};
    const bool goes_beside =
        cols >= count * (size.least_cols + 1) &&
        (below.rows < size.rows || tiled_scale(world, best_tiling(world, panes, left), left) >
                                       tiled_scale(world, best_tiling(world, panes, above), above));
    layout->loop_columns = count;
    layout->loops =
        goes_beside ? (Rect){left.col + left.cols + 1, left.row, cols - 1, left.rows} : below;
    *rest = goes_beside ? left : above;
}

/* While the user builds, the tools replace the status lines. While the construction runs, the
 * status lines are back and the tools get that many fewer rows, so that the picture does not
 * move. */
int layout_tool_rows(const View *view, const Sim *sim, int cols) {
    const int rows = (cols < COLS_FOR_TWO_TOOL_ROWS ? 3 : 2) + 1;
    return !view->toolbox.is_open               ? 0
           : sim_building(sim) == BUILDING_RUNS ? rows - STATUS_ROWS
                                                : rows;
}

/* The status is of one lane, so a lesson has it only when the user has chosen one. */
static bool has_status(const Layout *layout, const View *view, const Sim *sim) {
    const bool is_building = view->toolbox.is_open && sim_building(sim) == BUILDING_AT_START;
    return !is_building && !layout->has_brief_notes &&
           (!scene_is_lesson(sim->scene) || view->focus != EVERY_LANE);
}

/* A lesson's fix may take all the rows that it needs. Returns whether that leaves room for the
 * lanes. */
static bool take_notes(Layout *layout, const View *view, const Sim *sim, Rect *rest) {
    const int rows = view->notes ? notes_rows(view, sim, rest->cols, layout->has_brief_notes) : 0;
    const bool is_slide = notes_show_fix(view, sim) && fix_exists(sim->scene);
    layout->notes = rect_take_top(rest, is_slide ? rows : int_min(rows, rest->rows / 2));
    return !is_slide || rest->rows >= ROWS_FOR_LANES_BELOW_FIX;
}

static void place_stage(Layout *layout, const View *view, const Sim *sim, Rect rest) {
    const int only = view_only_lane(view, sim);
    layout->log = rect_take_bottom(
        &rest, rows_if_room(rest, view_shows(view, INSTRUMENT_LOG), LOG_ROWS + rest.rows / 16));
    if (view_shows_loops(view, sim)) {
        take_loops(layout, view, sim, &rest);
    }
    layout->plot =
        rect_take_bottom(&rest, rows_if_room(rest, view_shows(view, INSTRUMENT_PLOT),
                                             int_max(LEAST_PLOT_ROWS, rest.rows * 2 / 5)));
    layout->stage = rest;
    layout->overlaid = view->layout == LAYOUT_OVERLAID && sim->lane_count > 1 && only == EVERY_LANE;
    place_panes(layout, view, sim, first_target_lane(only),
                only == EVERY_LANE ? sim->lane_count : 1);
}

Layout layout_screen(const View *view, const Sim *sim, const Picture *pictures, int cols,
                     int rows) {
    Layout layout = {.has_brief_notes =
                         view_shows_loops(view, sim) && rows < ROWS_FOR_NOTES_AND_LOOPS};
    Rect rest = {0, 0, cols, rows};
    layout.title = rect_take_top(&rest, 1);
    layout.keys = rect_take_bottom(&rest, 1);
    layout.tools = rect_take_bottom(&rest, layout_tool_rows(view, sim, cols));
    layout.status =
        rect_take_bottom(&rest, rows_if_room(rest, has_status(&layout, view, sim), STATUS_ROWS));
    if (take_notes(&layout, view, sim, &rest)) {
        place_stage(&layout, view, sim, rest);
    } else {
        layout.stage = rest;
    }
    for (int i = 0; i < sim->lane_count; i++) {
        Viewport *const viewport = &layout.panes[i].viewport;
        *viewport = layout_viewport(view, sim, &pictures[i], viewport->rect);
    }
    return layout;
}

static Layout present_layout(const View *view, const Sim *sim, int cols, int rows) {
    Picture pictures[MAX_LANES];
    for (int i = 0; i < sim->lane_count; i++) {
        pictures[i] = view_picture(view, &sim->lanes[i]);
    }
    return layout_screen(view, sim, pictures, cols, rows);
}

Viewport view_viewport(const View *view, const Sim *sim, int lane, int cols, int rows) {
    return present_layout(view, sim, cols, rows).panes[lane].viewport;
}

int view_code_pages(const View *view, const Sim *sim, int cols, int rows) {
    const Layout layout = present_layout(view, sim, cols, rows);
    int pages = 1;
    for (int i = 0; i < sim->lane_count; i++) {
        pages = int_max(pages, rules_listing_pages(&sim->lanes[i], layout.panes[i].code));
    }
    return pages;
}

uint32_t view_spare_instruments(const View *view, const Sim *sim, int cols, int rows) {
    const uint32_t wanted = 1U << INSTRUMENT_TIMELINE | 1U << INSTRUMENT_ALPHA;
    View with = *view;
    with.shown |= wanted;
    const double shrunk = view_viewport(&with, sim, 0, cols, rows).scale /
                          view_viewport(view, sim, 0, cols, rows).scale;
    const bool has_code = sim->scene->logic.rules.count > 0; /* The listing has priority. */
    return rows >= TALL_SCREEN_ROWS && shrunk >= LEAST_WORLD_SHARE && !has_code &&
                   !scene_is_lesson(sim->scene)
               ? wanted & ~view->shown
               : 0;
}
