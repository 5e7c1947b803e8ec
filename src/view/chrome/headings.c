/* Draws the title line and each lane's header, which say how a loop is set and how it runs. */
#include <inttypes.h>
#include <stdio.h>

#include "ticklab/base/trig.h"
#include "ticklab/scene/engine.h"
#include "view/parts.h"

/* Descriptions of a loop's settings. A phrase that does not fit in `cols` columns is left out. */

/* Keeps one column free, for the space at the end. */
PRINTF_LIKE(3)
static void add_if_room(Text *out, int cols, const char *format, ...) {
    const size_t before = out->length;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, format, arguments);
    va_end(arguments);
    if (text_width(text_string(out)) >= cols) {
        out->bytes[out->length = before] = '\0';
    }
}

static void add_engine_step(Text *out, int cols, const LoopDef *def) {
    add_if_room(out, cols, " %s", engine_info(def->engine)->words.tick);
    if (out->length > 0 && def->step != STEP_VARIABLE) {
        add_if_room(out, cols, " %.5g Hz", ratio_value(def->hz));
    }
}

static void add_engine_limits(Text *out, int cols, const LoopDef *def) {
    const EngineWords *const words = &engine_info(def->engine)->words;
    if (words->cap && def->max_steps > 0) {
        add_if_room(out, cols, ", %s %" PRId64, words->cap, def->max_steps);
    }
    if (words->clamp && span_is_positive(def->max_delta)) {
        add_if_room(out, cols, ", %s %.3g s", words->clamp, span_seconds(def->max_delta));
    }
    if (words->interp && def->interp == INTERP_ON) {
        add_if_room(out, cols, ", %s", words->interp);
    }
}

static void write_engine(Pen *pen, const LoopDef *def) {
    Text words = {0};
    add_engine_step(&words, pen_room(pen), def);
    if (words.length > 0) {
        add_engine_limits(&words, pen_room(pen), def);
        pen_format(pen, INK_PLAIN, "%s ", text_string(&words));
    }
    text_free(&words);
}

/* The settings that differ from the engine's preset, except those that add_engine_limits names. */
static SettingSet unusual_settings(const Settings *settings) {
    Settings usual = settings_default();
    settings_apply(&usual, &(SettingChanges){SETTING_BIT(SETTING_ENGINE), *settings});
    const SettingSet differing = settings_differing(&usual, settings);
    return engine_info(settings->loop.engine)->words.clamp
               ? differing & ~SETTING_BIT(SETTING_MAX_DELTA)
               : differing;
}

static void add_settings(Text *out, int cols, const Settings *settings, SettingSet wanted) {
    static const SettingId order[] = {
        SETTING_STEP,          SETTING_INTEGRATOR,  SETTING_BUG,         SETTING_MAX_DELTA,
        SETTING_DELTAS,        SETTING_DISPLAY,     SETTING_VSYNC,       SETTING_LIMIT,
        SETTING_PRESS_LASTS,   SETTING_FORCE_LASTS, SETTING_RULE_ORDER,  SETTING_TIMESCALE_ON,
        SETTING_CLAMP_ON,      SETTING_DELTA_RANGE, SETTING_FRAME_DT,    SETTING_JITTER_FIX,
        SETTING_WAIT_FOR_TICK, SETTING_NET,         SETTING_INPUT_DELAY, SETTING_SYNC_TEST};
    Text value = {0};
    for (const SettingId *id = order; id < order + COUNT_OF(order); id++) {
        const bool needs_name = *id != SETTING_STEP && *id != SETTING_INTEGRATOR;
        if (wanted & SETTING_BIT(*id)) {
            text_clear(&value);
            setting_write(&value, settings, *id);
            add_if_room(out, cols, ", %s%s%s", needs_name ? setting_info(*id)->name : "",
                        needs_name ? " " : "", text_string(&value));
        }
    }
    text_free(&value);
}

/* `out` must be empty. If the lane imitates an engine, its settings get that engine's names. */
static void describe_loop(Text *out, int cols, const Lane *lane) {
    const Settings settings = lane_settings(lane);
    const LoopDef *const def = &settings.loop;
    SettingSet wanted = unusual_settings(&settings);
    if (def->engine != ENGINE_NONE) {
        text_format(out, " %s:", engine_info(def->engine)->title);
        add_engine_step(out, cols, def);
    } else {
        wanted &= ~SETTING_BIT(SETTING_STEP);
        if (lane->loop.stepper->is_external) {
            text_add(out, lane->loop.external ? " your loop" : " a recorded loop");
        } else {
            text_format(out, def->step != STEP_VARIABLE ? " %.5g Hz " : " ", ratio_value(def->hz));
            setting_write(out, &settings, SETTING_STEP);
            text_add(out, " step");
        }
    }
    add_settings(out, cols, &settings, wanted);
    add_engine_limits(out, cols, def);
    text_add(out, " ");
}

/* The top line: the scene, what state the loop is in, and how it is set. */

/* Returns true if the state is an alarm. */
static bool describe_state(Text *out, const Screen *screen) {
    const Lane *const lane = focused_lane(screen);
    const LoopDef *const def = &lane->loop.def;
    const int64_t behind = lane_ticks_behind(lane);
    const bool is_alone = screen->sim->lane_count == 1;
    const Divergence *const divergence = first_divergence_on_show(screen->sim);
    if (divergence) {
        text_format(out, "%s at tick %" PRId64,
                    divergence_is_desync(divergence) ? "DESYNC" : "REPLAY DIFFERS",
                    divergence->tick);
        return true;
    }
    if (lane->phase == LANE_HALTED) {
        text_add(out, "HALTED");
        return true;
    }
    if (sim_is_resuming(screen->sim)) {
        text_add(out, "OPENING");
    } else if (behind > 0) {
        text_format(out, "%s %" PRId64 " tick%s back", lane->loop.paused ? "PAUSED" : "REPLAY",
                    behind, behind == 1 ? "" : "s");
    } else if (sim_building(screen->sim) == BUILDING_AT_START) {
        text_add(out, "BUILDING");
    } else if (sim_is_paused(screen->sim, lane)) {
        text_add(out, "PAUSED");
    } else if (is_alone && telemetry_shows_spiral(sim_telemetry(screen->sim, lane), lane)) {
        text_add(out, "SPIRAL OF DEATH");
        return true;
    } else if (is_alone && span_is_positive(def->step_cost)) {
        text_format(out, "a tick costs %.4g ms", span_seconds(def->step_cost) * 1000);
    } else if (is_alone && def->interp == INTERP_OFF && def->engine == ENGINE_NONE) {
        text_add(out, "NO INTERPOLATION");
    } else if (is_alone && def->timescale.num != def->timescale.den) {
        text_format(out, "%s %.3gx", def->timescale.num > def->timescale.den ? "FAST" : "SLOW",
                    ratio_value(def->timescale));
    }
    return false;
}

/* Names the kind of match, if there is only one. */
static void describe_match(Text *out, const Sim *sim) {
    const Seat *first = NULL;
    for (const Seat *seat = sim->seats; seat < sim->seats + sim->lane_count; seat++) {
        if (seat_has_peers(seat) && first && !seat_has_member(first, seat->lane->index)) {
            return;
        }
        first = !first && seat_has_peers(seat) ? seat : first;
    }
    if (first) {
        const NetDef *const net = &first->lane->loop.def.net;
        text_format(out, " %s, input delay %" PRId64 " tick%s,",
                    net->mode == NET_LOCKSTEP ? "LOCKSTEP" : "ROLLBACK", net->input_delay,
                    net->input_delay == 1 ? "" : "s");
    }
}

/* Lists each different tick rate once, in the order of the lanes. */
static void describe_rates(Text *out, const Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Ratio hz = sim->lanes[i].loop.def.hz;
        int first = 0;
        while (ratio_compare(sim->lanes[first].loop.def.hz, hz) != 0) {
            first++;
        }
        if (first == i) {
            text_format(out, "%s %.5g", i > 0 ? "," : "", ratio_value(hz));
        }
    }
    text_add(out, " Hz ");
}

void title_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    const Scene *const scene = sim->scene;
    Pen pen = pen_at(screen->canvas, screen->layout.title, 0);
    Text text = {0};
    text_add(&text, " ");
    const bool is_alarm = describe_state(&text, screen);
    text_add(&text, " ");
    if (text.length > 2) {
        pen_write_right(&pen, ink_reversed(is_alarm ? INK_ALARM : INK_NOTICE), text_string(&text));
    }
    if (lesson_has_changed_settings(sim)) {
        pen_write_right(&pen, ink_reversed(INK_ALARM),
                        screen->view->role == ROLE_FOLLOWER ? " CHANGED "
                                                            : " CHANGED: PgUp undoes ");
    }
    if (screen->view->badge) {
        pen_write_right(&pen, INK_NOTICE, screen->view->badge);
    }
    pen_put(&pen, INK_HEADING, ' ');
    if (scene_is_lesson(scene)) {
        pen_format(&pen, INK_HEADING, "Lesson %d: ", scene->lesson.number);
    }
    pen_write(&pen, INK_HEADING, scene->title[0] ? scene->title : scene->file);
    pen_put(&pen, INK_HEADING, ' ');
    text_clear(&text);
    const bool is_one_lane = sim->lane_count == 1 || screen->view->focus != EVERY_LANE;
    if (is_one_lane && !lesson_hides_verdict(sim)) {
        describe_loop(&text, pen_room(&pen), focused_lane(screen));
    } else if (!scene_is_lesson(scene)) {
        describe_match(&text, sim);
        describe_rates(&text, sim);
    }
    pen_write_right(&pen, INK_FAINT, text_string(&text));
    text_free(&text);
}

/* The header above each of several lanes: its label, its state, and its distance from lane 1. */

enum { ROOM_BESIDE_LABEL = 20, COLS_FOR_A_READOUT = 34 };

/* How far apart two poses of a body are, in the world or relative to the cameras, whichever is
 * more. A difference in angle adds the distance that it moves the body's farthest point. */
static double distance_between(const Body *body, Pose a, Pose b, Vec2 between_cameras) {
    const Vec2 apart = vec_sub(a.pos, b.pos);
    const bool shows_angle = body->shape.kind != SHAPE_CIRCLE && a.angle != b.angle;
    const double turn =
        shows_angle ? 2 * body->reach * fabs(rotation_from_degrees((a.angle - b.angle) / 2).sin)
                    : 0;
    return max_of(vec_length(apart), vec_distance(apart, between_cameras)) + turn;
}

/* The greatest distance between where this lane and the first lane draw the same body. */
static double distance_from_first(const Screen *screen, const Lane *lane) {
    const Picture *const own = &screen->pictures[lane->index];
    const Picture *const first = &screen->pictures[0];
    const Body *const bodies = world_bodies(own->world);
    const int32_t count = world_body_count(own->world);
    const Vec2 between_cameras = vec_sub(own->camera, first->camera);
    double farthest = 0;
    for (BodyIndex i = 0; i < count; i++) {
        const Body *const counterpart = world_find_body(first->world, (BodyRef){bodies[i].name, i});
        if (counterpart) {
            farthest = max_of(farthest,
                              distance_between(&bodies[i], picture_pose(own, &bodies[i]),
                                               picture_pose(first, counterpart), between_cameras));
        }
    }
    return farthest;
}

static void write_distance(Pen *pen, const Screen *screen, const Lane *lane) {
    const bool is_narrow = pen_room(pen) < text_width(lane->label) + ROOM_BESIDE_LABEL;
    char text[80];
    snprintf(text, sizeof text, is_narrow ? " %sm" : " %s m from 1 ",
             number_rounded(distance_from_first(screen, lane), is_narrow ? 1 : 2).text);
    pen_write_right(pen, INK_PLAIN, text);
}

static void write_label(Pen *pen, const Screen *screen, const Lane *lane) {
    static const char *const tags[] = {[JUDGED_NOT] = "",
                                       [JUDGED_RIGHT] = " RIGHT ",
                                       [JUDGED_WRONG] = " WRONG ",
                                       [JUDGED_LUCKY] = " RIGHT BY LUCK ",
                                       [JUDGED_ANSWER] = " THE ANSWER "};
    const bool focused = screen->view->focus == lane->index;
    const Ink ink = ink_reversed(ink_for_lane(lane->index));
    const LaneJudgement judgement = judgement_on_show(screen->sim, lane);
    const char *const name = lesson_lane_label(lane);
    Pen label = *pen;
    const bool is_cramped = judgement == JUDGED_LUCKY && pen_room(pen) < 2 * COLS_FOR_A_READOUT;
    const char *const tag = is_cramped ? " LUCKY " : tags[judgement];
    label.end -= text_width(tag); /* If room is short, the verdict matters more. */
    pen_format(&label, ink, "%c%d)%s%s%c", focused ? '>' : ' ', lane->index + 1, name[0] ? " " : "",
               name, focused ? '<' : ' ');
    pen->col = label.col;
    pen_write(pen, ink_reversed(ink_for_judgement(judgement)), tag);
}

static void write_rates(Pen *pen, const Telemetry *telemetry, const Lane *lane) {
    const Rates rates = telemetry_rates(telemetry, lane);
    char text[80];
    if (telemetry_shows_spiral(telemetry, lane)) {
        pen_write_whole(pen, INK_ALARM, " SPIRAL ");
    }
    snprintf(text, sizeof text, " %.*f fps, speed %.2fx ", rates.frames < 9.5, rates.frames,
             rates.speed);
    pen_write_right(pen, INK_FAINT, text);
}

/* A lesson shows only its own readouts, so that they are not lost among other numbers. */
void header_draw(const Screen *screen, const Lane *lane, Rect rect) {
    const Sim *const sim = screen->sim;
    const Pane *const pane = &screen->layout.panes[lane->index];
    const bool has_numbers = !scene_is_lesson(sim->scene);
    const uint32_t rule = screen->view->focus == lane->index ? '=' : line_glyph(screen);
    Pen pen = pen_at(screen->canvas, rect, 0);
    if (lane->index > 0 && has_numbers && !seat_has_peers(&sim->seats[lane->index])) {
        write_distance(&pen, screen, lane);
    }
    write_label(&pen, screen, lane);
    if (lane->phase == LANE_HALTED) {
        pen_write_whole(&pen, INK_ALARM, " HALTED ");
    } else if (lane->loop.paused) {
        pen_write_whole(&pen, INK_NOTICE, " paused ");
    }
    if (pane->readouts_in_header) {
        pen_fill_to(&pen, INK_RULE, rule,
                    has_numbers ? 0
                                : pen.end - int_max(COLS_FOR_A_READOUT, pane->large_number.cols));
        readout_write(&pen, screen, lane, 0);
        pen_put(&pen, INK_PLAIN, ' ');
    }
    if (has_numbers && lane->phase != LANE_HALTED && !lane->loop.paused &&
        sim_has_drawn(sim, lane)) {
        write_rates(&pen, sim_telemetry(sim, lane), lane);
    }
    if (has_numbers && lane->loop.def.engine != ENGINE_NONE) {
        write_engine(&pen, &lane->loop.def);
    }
    pen_fill_to(&pen, INK_RULE, rule, pen.end);
}
