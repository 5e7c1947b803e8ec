#include "scene_fixture.h"

TEST(a_scene_that_says_little_has_one_lane_and_the_defaults) {
    const Scene *const scene = parse("circle");
    const Settings usual = settings_default();
    assert_int_equal(settings_differing(&scene->settings, &usual), 0);
    assert_int_equal(scene->lane_count, 1);
    assert_string_equal(scene->lanes[0].label, "");
    assert_string_equal(scene->title, "");
    assert_int_equal(scene->physics, 0);
    assert_near(scene->camera.zoom, 1, 0);
    assert_int_equal(scene->view.plot.quantity, QUANTITY_ENERGY);
}

TEST(headings_and_notes_keep_their_text) {
    const Scene *const scene =
        parse("format 1\nphysics 7\nlesson 3\ntitle \"a \"\"b\"\" # \\n\"\nabout Plain\n"
              "note \"one\"\nnote 2s \"  code\x1b[2J\"");
    assert_int_equal(scene->physics, 7);
    assert_int_equal(scene->lesson.number, 3);
    assert_string_equal(scene->title, "a \"b\" # \\n");
    assert_string_equal(scene->about, "Plain");
    assert_int_equal(scene->notes.items[0].when.kind, WHEN_UNTIMED);
    assert_span(scene->notes.items[1].when.time, 2 * SECOND, 1);
    assert_string_equal(scene->notes.items[1].text, "  code?[2J");
}

TEST(world_and_loop_set_every_setting) {
    const Settings settings =
        parse(
            "world size=1,2 origin=3,4 walls=wrap friction=5 gravity=6,7 attraction=8\n"
            "world softening=9 drag=10 integrator=rk4 ccd=off sleep=no seed=18446744073709551615\n"
            "loop hz=59.94 timescale=1/64 max-steps=off interp=extrapolate step=per-frame\n"
            "loop frames=144 jitter=1us step-cost=2ms uptime=3d bug=no-snap,float-time\n"
            "loop engine=bevy max-delta=1s deltas=mean display=144hz vsync=vrr limit=90fps\n"
            "loop delta-range=1ms..2ms clamp-on=feed timescale-on=dt frame-dt=steps\n"
            "loop jitter-fix=0.25 wait-for-tick=on press-lasts=frame\n"
            "loop net=rollback player=2 latency=1ms net-jitter=2ms loss=3% input-delay=4t\n"
            "loop max-prediction=5 sync-test=6\n"
            "world force-lasts=frame rule-order=frame-first measure-links=on")
            ->settings;
    const Settings usual = settings_default();
    assert_int_equal(settings_differing(&settings, &usual), SETTING_BIT(SETTING_COUNT) - 1);
    assert_vector(settings.world.size, 1, 2);
    assert_vector(settings.world.origin, 3, 4);
    assert_vector(settings.world.gravity, 6, 7);
    assert_vector(((Vec2){settings.world.friction, settings.world.attraction}), 5, 8);
    assert_vector(((Vec2){settings.world.softening, settings.world.drag}), 9, 10);
    assert_true(settings.world.walls == WALLS_WRAP && settings.world.integrator == INTEGRATOR_RK4);
    assert_true(settings.world.seed == UINT64_MAX);
    assert_true(settings.loop.hz.num == 2997 && settings.loop.hz.den == 50);
    assert_true(settings.loop.interp == INTERP_EXTRAPOLATE && settings.loop.step == STEP_PER_FRAME);
    assert_int_equal(settings.loop.max_steps, MAX_STEPS_OFF);
    assert_true(settings.loop.engine == ENGINE_BEVY && settings.loop.deltas == DELTAS_MEAN);
    assert_true(settings.loop.display.num == 144 && settings.loop.limit.num == 90);
    assert_int_equal(settings.loop.vsync, VSYNC_VRR);
    assert_span(settings.loop.max_delta, SECOND, 1);
    assert_span(settings.loop.delta_range.shortest, MILLISECOND, 1);
    assert_span(settings.loop.delta_range.longest, 2 * MILLISECOND, 1);
    assert_span(settings.loop.jitter, 1000, 1);
    assert_span(settings.loop.step_cost, 2000000, 1);
    assert_span(settings.loop.uptime, 259200 * SECOND, 1);
    assert_int_equal(settings.loop.faults, 1U << FAULT_NO_SNAP | 1U << FAULT_FLOAT_TIME);
}

TEST(a_lanes_key_wins_over_the_option_which_wins_over_the_loop_line) {
    const SceneExtras extras = {.options = {SETTING_BIT(SETTING_HZ), {.loop.hz = {20, 1}}}};
    const Scene *const scene =
        parse_with("lane \"own\" hz=30\nlane \"plain\"\nloop hz=10 max-steps=3", &extras);
    assert_int_equal(scene_lane_settings(scene, 0).loop.hz.num, 30);
    assert_int_equal(scene_lane_settings(scene, 1).loop.hz.num, 20);
    assert_int_equal(scene_lane_settings(scene, 1).loop.max_steps, 3);
}

TEST(lanes_without_labels_get_distinct_ones_from_their_settings) {
    const Scene *const scene = parse("lane ccd=off hz=30\nlane hz=30 ccd=off\nlane\nlane default");
    assert_string_equal(scene->lanes[0].label, "hz=30 ccd=off");
    assert_string_equal(scene->lanes[1].label, "hz=30 ccd=off (2)");
    assert_string_equal(scene->lanes[2].label, "default (2)");
}

TEST(the_lane_option_replaces_lanes_and_drops_their_lines) {
    const SceneExtras extras = {.lanes = {"step = variable", "\"kept\" hz=5"}, .lane_count = 2};
    const Scene *const scene = parse_with(
        "lane kept\nlane gone\nlane lost\nat 1s up lane=gone\nat 2s up lane=kept\nat 3s up\n"
        "at 4s spawn box b lane=gone\nat 5s spawn box b lane=lost\nexpect end ticks>1 lane=gone",
        &extras);
    assert_int_equal(scene->lane_count, 2);
    assert_string_equal(scene->lanes[0].label, "step=variable");
    assert_int_equal(scene->cues.count, 2);
    assert_int_equal(scene->cues.items[0].lane, 1);
    assert_int_equal(scene->cues.items[1].lane, EVERY_LANE);
    assert_int_equal(scene->checks.count, 1);
    assert_int_equal(scene->checks.items[0].lane, LANE_GONE);
    assert_int_equal(last_diagnostics.warnings, 2);
    assert_said("has replaced the lane 'gone'");
}

TEST(frames_lines_are_joined_and_steps_are_sorted) {
    const Scene *const scene = parse("lane a\nlane b frames=10\nloop frames=30\nframes 5ms,6msx2\n"
                                     "frames 7ms lane=a\nsteps 9t 1ms\nsteps 2t 1/3ns lane=b");
    const Pattern joined = scene_lane_settings(scene, 0).loop.frames;
    assert_int_equal(joined.count, 3);
    assert_int_equal(joined.items[1].repeat, 2);
    assert_span(joined.items[2].length, 7 * MILLISECOND, 1);
    assert_span(scene_lane_settings(scene, 1).loop.frames.items[0].length, SECOND, 10);
    const StepRun *const first = scene->lanes[1].recorded.steps.items;
    assert_true(first->tick == 2 && scene->lanes[0].recorded.steps.items->tick > 2);
    assert_span(first->item.length, 1, 3);
}

TEST(camera_view_and_readout_say_what_is_shown) {
    const Scene *const scene = parse(
        "camera follow=p zoom=2 center=3,4\nview layout=rows show=log plot=p.vy select=p\n"
        "readout \"top\" max(p.drawn-y) true=1.5 unit=\"cm\" from=3t until=real:1s\nbox\nbox p");
    assert_int_equal(scene->camera.follow.hint, 1);
    assert_true(scene->camera.has_centre);
    assert_vector(scene->camera.centre, 3, 4);
    assert_int_equal(scene->view.layout, LAYOUT_ROWS);
    assert_int_equal(scene->view.shown, 1U << INSTRUMENT_LOG | 1U << INSTRUMENT_PLOT);
    assert_int_equal(scene->view.plot.quantity, QUANTITY_VY);
    assert_int_equal(scene->view.select.hint, 1);
    const Readout *const readout = scene->readouts;
    assert_true(readout->probe.summary == SUMMARY_MAX &&
                readout->probe.quantity == QUANTITY_DRAWN_Y);
    assert_true(readout->has_truth && readout->truth == 1.5 && readout->decimals == 2);
    assert_string_equal(readout->unit, "cm");
    assert_true(readout->from.tick == 3 && readout->until.kind == WHEN_REAL);
}

TEST(at_takes_every_kind_of_command) {
    const Scene *const scene = parse(
        "box p\nat 0t teleport p to=1,2\nat 1t push p by=3,4\nat 2t spawn circle q radius=5\n"
        "at 3t remove q\nat 4t rod a=p b=q\nat 5t pin p\nat 6t unpin p\nat 7t grab p point=6,7\n"
        "at 8t drag to=8,9\nat 9t release\nat 10t blast pos=1,1 speed=2\nat 11t set hz=5 drag=1\n"
        "at 12t camera zoom=3\nat 13t select q\nat 14t press hz-up\nat 15t left");
    const Cue *const cues = scene->cues.items;
    for (CommandKind kind = 0; kind <= COMMAND_PRESS; kind++) {
        assert_int_equal(cues[kind].command.kind, kind);
        assert_int_equal(cues[kind].when.tick, kind);
        assert_int_equal(cues[kind].command.line, kind + 2);
    }
    assert_vector(cues[COMMAND_PUSH].command.vector, 3, 4);
    assert_vector(cues[COMMAND_GRAB].command.vector, 6, 7);
    assert_near(cues[COMMAND_SPAWN].command.spawn.shape.radius, 5, 0);
    assert_int_equal(cues[COMMAND_LINK].command.link.b.body.hint, INT32_MAX);
    const Blast blast = cues[COMMAND_BLAST].command.blast;
    assert_vector(((Vec2){blast.radius, blast.speed}), 5, 2);
    assert_int_equal(cues[COMMAND_SET].command.set.given,
                     SETTING_BIT(SETTING_HZ) | SETTING_BIT(SETTING_DRAG));
    assert_int_equal(cues[COMMAND_PRESS].command.action, ACTION_HZ_UP);
    assert_int_equal(cues[COMMAND_PRESS + 1].command.action, ACTION_LEFT);
}

TEST(repeats_are_exact) {
    const Scene *const scene =
        parse("at real:1s up repeat=121 every=1/120s\nat 5t up every=3t repeat=2");
    assert_int_equal(scene->cues.count, 123);
    assert_int_equal(scene->cues.items[120].when.kind, WHEN_REAL);
    assert_span(scene->cues.items[120].when.time, 2 * SECOND, 1);
    assert_int_equal(scene->cues.items[122].when.tick, 8);
}

TEST(a_spawn_may_make_many_and_be_repeated) {
    const Scene *const scene = parse("at 1t spawn box b grid=2x1 link=rod repeat=2 every=1t");
    const Cue *const cues = scene->cues.items;
    assert_int_equal(scene->cues.count, 6);
    assert_int_equal(cues[4].when.tick, 2);
    assert_named(scene, cues[4].command.spawn.name, "b_4");
    assert_vector(cues[4].command.spawn.pose.pos, 2, 0);
    assert_named(scene, cues[5].command.link.a.body.name, "b_3");
}

TEST(lanes_may_each_spawn_the_same_name) {
    const Cue *const cues =
        parse("lane a\nlane b\nat 1t spawn box p lane=a\nat 9t spawn box p lane=b")->cues.items;
    assert_true(body_name_equal(cues[0].command.spawn.name, cues[1].command.spawn.name));
}

TEST(expect_takes_times_relations_and_summaries) {
    const Check *const checks =
        parse("box v1.5\nexpect 250ms v1.5.x = 2 within=0.5\n  expect always range( v1.5.y )<3 "
              "from=2t\n"
              "expect end hash=00000000000000Ff\nexpect 0t blown_up=yes\nexpect real:1s cap-hits>0")
            ->checks.items;
    assert_span(checks[0].when.time, SECOND, 4);
    assert_vector(((Vec2){checks[0].value, checks[0].within.amount}), 2, 0.5);
    assert_true(checks[1].when.kind == WHEN_ALWAYS && checks[1].from.tick == 2);
    assert_true(checks[1].relation == RELATION_LESS && checks[1].probe.summary == SUMMARY_RANGE);
    assert_near(checks[1].within.amount, 0, 0);
    assert_true(checks[1].place.line == 3 && checks[1].place.column == 3);
    assert_int_equal(checks[2].hash, 255);
    assert_true(checks[3].probe.quantity == QUANTITY_BLOWN_UP && checks[3].value == 1);
    assert_int_equal(checks[4].relation, RELATION_GREATER);
}

TEST(a_body_may_be_named_like_a_unit_or_a_key) {
    const Scene *const scene = parse("box s\nbox x1\nbox lane\nexpect 0 s.x>1\nexpect 1s x1.y<1\n"
                                     "expect 1t lane.x=1\nat 0 hz-up\nat 1s pin s\nrod a=s b=lane");
    for (int32_t i = 0; i < 3; i++) {
        assert_int_equal(scene->checks.items[i].probe.body.hint, i);
    }
    assert_int_equal(scene->cues.items[0].command.action, ACTION_HZ_UP);
}

TEST(every_quantity_reads_under_its_own_name) {
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const QuantityInfo *const info = quantity_info(quantity);
        char text[100];
        snprintf(text, sizeof text, "box p\nreadout r %s%s", info->of_body ? "p." : "", info->name);
        assert_int_equal(parse(text)->readouts[0].probe.quantity, quantity);
    }
}

TEST(checks_come_from_files_of_their_own_too) {
    static const char more[] = "# marks\nexpect 1s p.x=1\n";
    static const char wrong[] = "circle q\n";
    const Source files[] = {{"more", more, sizeof more - 1, NULL},
                            {"wrong", wrong, sizeof wrong - 1, NULL},
                            {"empty", "", 0, NULL}};
    SceneExtras extras = {.expect_files = files, .expect_file_count = 1};
    const Check *const check = parse_with("box p", &extras)->checks.items;
    assert_string_equal(check->place.file, "more");
    assert_int_equal(check->place.line, 2);
    extras.expect_files++;
    assert_null(parse_bytes("box", 3, &extras));
    assert_said("wrong:1:1: circle: a file for --expect may hold only expect lines");
    extras.expect_files++;
    assert_null(parse_bytes("box", 3, &extras));
    assert_said("empty: there is no expect line");
}

TEST(an_action_names_an_emitted_body_and_a_rule_its_namesake_emitter) {
    const Scene *const scene = parse("emitter rain rate=1\nemitter rain_2 rate=1\n"
                                     "at 5s push rain_2 by=0,5\neach tick: rain_2.x = 1");
    const BodyName second = {scene->emitters.items->body.name.stem, 2};
    assert_true(body_name_equal(scene->cues.items->command.body.name, second));
    assert_int_equal(scene->logic.rules.items->code.subjects->kind, SUBJECT_EMITTER);
}

TEST(a_lesson_has_a_chapter_reveals_a_reference_and_a_close_up) {
    const Scene *scene =
        parse("lesson 4 chapter=\"Two words\" essential\nnote \"a\"\nreveal \"b\"\n"
              "reveal 90t \"c\"\nview close-up=(1.5, -2)\n"
              "readout r energy reference=0\nreadout h hash reference=1");
    assert_true(scene->lesson.number == 4 && scene->lesson.is_essential);
    assert_string_equal(scene->lesson.chapter, "Two words");
    const Note *const notes = scene->notes.items;
    assert_true(!notes[0].is_reveal && notes[1].is_reveal && notes[2].is_reveal);
    assert_true(notes[1].when.kind == WHEN_UNTIMED && notes[2].when.tick == 90);
    assert_string_equal(notes[2].text, "c");
    assert_true(scene->view.has_close_up);
    assert_vector(scene->view.close_up, 1.5, -2);
    assert_true(scene->readouts[0].has_truth && scene->readouts[0].is_reference);
    assert_false(scene->readouts[1].has_truth);
    scene = parse("lesson 4\nview layout=rows\nreadout r energy true=0");
    assert_null(scene->lesson.chapter);
    assert_false(scene->lesson.is_essential || scene->view.has_close_up ||
                 scene->readouts[0].is_reference);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_that_says_little_has_one_lane_and_the_defaults),
        cmocka_unit_test(headings_and_notes_keep_their_text),
        cmocka_unit_test(world_and_loop_set_every_setting),
        cmocka_unit_test(a_lanes_key_wins_over_the_option_which_wins_over_the_loop_line),
        cmocka_unit_test(lanes_without_labels_get_distinct_ones_from_their_settings),
        cmocka_unit_test(the_lane_option_replaces_lanes_and_drops_their_lines),
        cmocka_unit_test(frames_lines_are_joined_and_steps_are_sorted),
        cmocka_unit_test(camera_view_and_readout_say_what_is_shown),
        cmocka_unit_test(at_takes_every_kind_of_command),
        cmocka_unit_test(repeats_are_exact),
        cmocka_unit_test(a_spawn_may_make_many_and_be_repeated),
        cmocka_unit_test(lanes_may_each_spawn_the_same_name),
        cmocka_unit_test(expect_takes_times_relations_and_summaries),
        cmocka_unit_test(a_body_may_be_named_like_a_unit_or_a_key),
        cmocka_unit_test(every_quantity_reads_under_its_own_name),
        cmocka_unit_test(checks_come_from_files_of_their_own_too),
        cmocka_unit_test(an_action_names_an_emitted_body_and_a_rule_its_namesake_emitter),
        cmocka_unit_test(a_lesson_has_a_chapter_reveals_a_reference_and_a_close_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
