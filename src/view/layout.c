/* Divides the screen into rectangles for its parts, and fits each lane's world into its pane. */
#include "parts.h"

enum {
    TIMELINE_ROWS = 2,
    ALPHA_ROWS = 2,
    STATUS_ROWS = 2,
    COLS_FOR_TWO_TOOL_ROWS = 77,
    LOG_ROWS = 4,
    LEAST_PLOT_ROWS = 6,
    LEAST_WORLD_ROWS = 3,
    LEAST_WORLD_COLS = 12,
    ROOM_FOR_BIG_DIGITS = 17,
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
    const int ends = world->walls == WALLS_BOX || world->walls == WALLS_FLOOR ? 2 : 0;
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
    }
    return viewport;
}

static Tiling choose_tiling(const View *view, const WorldDef *world, int count, Rect stage) {
    const Tiling choices[] = {{count, 1}, {1, count}, {2, 2}};
    if (view->layout == LAYOUT_COLUMNS || view->layout == LAYOUT_ROWS) {
        return choices[view->layout == LAYOUT_ROWS];
    }
    Tiling best = choices[0];
    double best_scale = 0;
    for (size_t i = 0; i < (count > 2 ? 3U : 2U); i++) {
        const double scale =
            fitting_scale(world, stage.cols / choices[i].across, stage.rows / choices[i].down - 1);
        if (scale > best_scale) {
            best = choices[i];
            best_scale = scale;
        }
    }
    return best;
}

/* Tiles are all the same size, so that the lanes have the same scale. One column separates them. */
static Rect tile(Rect stage, Tiling tiling, int index) {
    const int cols = (stage.cols + 1) / tiling.across;
    const int rows = stage.rows / tiling.down;
    return (Rect){stage.col + index % tiling.across * cols,
                  stage.row + index / tiling.across * rows, cols - 1, rows};
}

static int rows_if_room(Rect rect, bool wanted, int rows) {
    return wanted && rect.rows - rows >= LEAST_WORLD_ROWS ? rows : 0;
}

static void take_rows_above(Pane *pane, const Scene *scene, int count, Rect *rect, bool overlaid) {
    pane->header = rect_take_top(rect, count > 1);
    const int readouts = scene->readout_count;
    const bool is_wide = rect->cols >= 2 * WIDTH_OF_A_READOUT;
    pane->big_readout = readouts > 0 && !scene->view.has_small_readouts && !overlaid && is_wide &&
                        rect->rows >= ROOM_FOR_BIG_DIGITS;
    pane->readouts_in_header =
        readouts == 1 && is_wide && count > 1 && (overlaid || rect->rows <= LEAST_WORLD_ROWS + 1);
    const int per_row = int_max(1, rect->cols / WIDTH_OF_A_READOUT);
    const int rows = pane->big_readout ? BIG_DIGIT_ROWS + 1 : (readouts + per_row - 1) / per_row;
    pane->readouts = rect_take_top(rect, rows_if_room(*rect, !pane->readouts_in_header, rows));
}

static void take_rows_below(Pane *pane, const View *view, Rect *rect) {
    pane->lag =
        rect_take_bottom(rect, view_shows(view, INSTRUMENT_LAG) && rect->rows >= LEAST_WORLD_ROWS);
    pane->alpha =
        rect_take_bottom(rect, rows_if_room(*rect, view_shows(view, INSTRUMENT_ALPHA), ALPHA_ROWS));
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
        rows = int_max(rows, listing_rows(&sim->lanes[i], cols));
    }
    return rows;
}

static Split split_beside(const Sim *sim, Rect rect, bool is_large) {
    int cols = 0;
    for (int i = 0; i < sim->lane_count; i++) {
        cols = int_max(cols, listing_cols(&sim->lanes[i]));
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
    if (view->code == CODE_HIDDEN || sim->lanes->scene->logic.rules.count == 0) {
        return (Split){0};
    }
    const Split beside = split_beside(sim, rect, view->code == CODE_LARGE);
    const Split above = split_above(sim, rect, view->code == CODE_LARGE);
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

static void place_panes(Layout *layout, const View *view, const Sim *sim, const Picture *pictures) {
    const Lane *const lanes = sim->lanes;
    const int count = sim->lane_count;
    const Tiling tiling = choose_tiling(view, world_def(lanes->state.world), count, layout->stage);
    Rect rects[MAX_LANES];
    for (int i = 0; i < count; i++) {
        rects[i] = layout->overlaid ? layout->stage : tile(layout->stage, tiling, i);
        take_rows_above(&layout->panes[i], lanes->scene, count, &rects[layout->overlaid ? 0 : i],
                        layout->overlaid);
    }
    for (int i = count - 1; i >= 0; i--) {
        take_rows_below(&layout->panes[i], view, &rects[layout->overlaid ? 0 : i]);
    }
    const Split split = choose_split(view, sim, rects[0]);
    for (int i = 0; i < (layout->overlaid ? 1 : count); i++) {
        layout->panes[layout->overlaid ? first_target_lane(view->focus) : i].code =
            take_code(&rects[i], split);
    }
    for (int i = 0; i < count; i++) {
        layout->panes[i].viewport =
            layout_viewport(view, sim, &pictures[i], rects[layout->overlaid ? 0 : i]);
    }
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

Layout layout_screen(const View *view, const Sim *sim, const Picture *pictures, int cols,
                     int rows) {
    Layout layout = {.overlaid = view->layout == LAYOUT_OVERLAID && sim->lane_count > 1};
    Rect rest = {0, 0, cols, rows};
    layout.title = rect_take_top(&rest, 1);
    layout.keys = rect_take_bottom(&rest, 1);
    layout.tools = rect_take_bottom(&rest, layout_tool_rows(view, sim, cols));
    const bool has_status = !view->toolbox.is_open || sim_building(sim) != BUILDING_AT_START;
    layout.status = rect_take_bottom(&rest, rows_if_room(rest, has_status, STATUS_ROWS));
    layout.notes = rect_take_top(
        &rest, view->notes ? int_min(notes_rows(sim->scene, cols), rest.rows / 2) : 0);
    layout.log = rect_take_bottom(
        &rest, rows_if_room(rest, view_shows(view, INSTRUMENT_LOG), LOG_ROWS + rest.rows / 16));
    layout.plot =
        rect_take_bottom(&rest, rows_if_room(rest, view_shows(view, INSTRUMENT_PLOT),
                                             int_max(LEAST_PLOT_ROWS, rest.rows * 2 / 5)));
    layout.stage = rest;
    place_panes(&layout, view, sim, pictures);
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
        pages = int_max(pages, listing_pages(&sim->lanes[i], layout.panes[i].code));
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
    return rows >= TALL_SCREEN_ROWS && shrunk >= LEAST_WORLD_SHARE && !has_code
               ? wanted & ~view->shown
               : 0;
}
