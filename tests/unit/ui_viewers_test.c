/* A host's run with any number of followers, which change it only by buttons that they are handed.
 */
#include "app/builtin.h"
#include "class_fixture.h"
#include "ticklab/base/hash.h"
#include "ticklab/base/random.h"

enum { VIEWERS = 3 };

static const int SIZES[VIEWERS][2] = {{80, 24}, {200, 60}, {40, 12}};

/* Its rules read all that depends on a camera, a picture or a key. */
static const char SCENE[] = "world size=30,15\nloop frames=50\n"
                            "circle a pos=5,5 vel=4,9 bounce=0.9 trail=1s\nbox b pos=20,8\n"
                            "each tick: a.vx -= a.screen-x / 50 + held(right) + held(left, 2)\n"
                            "each frame: b.vy += (b.drawn-y - b.screen-y) * dt\n"
                            "lane x\nlane y display=60 frames=7ms\n"
                            "at 1s camera follow=b zoom=2\nat 1.5s timeline\nat 1.5s pan-up\n"
                            "at 2s select-next\nat 2.5s up\n";

static const char MATCH[] = "world gravity=0,0 walls=none\ncircle a pos=5,5\n"
                            "loop frames=60 net=rollback latency=50ms\n"
                            "lane \"first peer\" player=1\nlane \"second peer\" player=2\n"
                            "var one two three\nreadout \"score\" one\n"
                            "each tick: one = held(right); two = held(right, 2)\n"
                            "each tick: three = held(right, 3)\n";

/* Any key of the table, or the mouse anywhere. */
static void do_anything(Viewer *follower, Random *random) {
    const ActionInfo *const info = action_info((Action)(random_next(random) % ACTION_COUNT));
    const bool is_key = random_next(random) % 3 > 0;
    const InputEvent event = {is_key ? INPUT_KEY
                                     : (InputKind)(random_next(random) % (INPUT_WHEEL_DOWN + 1)),
                              info->keys[0],
                              (MouseButton)(random_next(random) % 3),
                              (int)(random_next(random) % 80),
                              (int)(random_next(random) % 24),
                              false};
    viewer_handle(follower, &event, class_clock);
    const RequestKind request = viewer_take_request(follower).kind;
    assert_true(request == REQUEST_NONE || request == REQUEST_QUIT);
}

/* Of both lanes in every pass, of the camera that the draw log would have, and of the selection. */
static uint64_t fingerprint_with(int viewers, uint64_t seed, const char *hosts_keys) {
    open_as(ROLE_HOST, SCENE);
    keys_of(viewer, hosts_keys);
    for (int i = 0; i < viewers; i++) {
        viewer_resize(join(""), SIZES[i][0], SIZES[i][1]);
    }
    Random random = {seed};
    uint64_t print = HASH_START;
    for (int pass = 0; pass < 300; pass++) {
        pass_ms(10);
        for (const Lane *lane = sim->lanes; lane < sim->lanes + sim->lane_count; lane++) {
            print = hash_double(print ^ hash_of(lane), lane_picture(lane).camera.x);
            print = hash_double(print, lane_selected_ref(lane).name.stem);
        }
        for (int i = 0; i < viewers; i++) {
            do_anything(followers.items[i], &random);
            sees(followers.items[i], "");
        }
    }
    return hash_double(print ^ sim->construction.shown_version, sim->interference);
}

TEST(whatever_followers_do_the_result_is_that_of_a_run_that_nobody_watches) {
    static const char *const hosts_keys[] = {"", "B"}; /* It runs, or the host is building. */
    for (size_t i = 0; i < COUNT_OF(hosts_keys); i++) {
        const uint64_t unwatched = fingerprint_with(0, 0, hosts_keys[i]);
        assert_int_equal(sim->lanes[1].state.tick, i == 0 ? 179 : 0);
        for (uint64_t seed = 0; seed < 3; seed++) {
            assert_int_equal(fingerprint_with(VIEWERS, seed, hosts_keys[i]), unwatched);
        }
    }
}

static void assert_gives_nothing_away(Viewer *follower, const char *lesson) {
    static const char *const words[] = {
        "WRONG", "RIGHT",  "LUCKY", "ANSWER", "wrong:",  "right:", "lucky:", "answer:",
        "(true", "Cause:", "Fix:",  "Try:",   "DESYNC ", "Score",  " votes"};
    Text screen = screen_of(follower, class_clock);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strstr(text_string(&screen), words[i])) {
            fail_msg("%s shows '%s':\n%s", lesson, words[i], text_string(&screen));
        }
    }
    text_free(&screen);
}

TEST(no_key_shows_a_follower_the_answer_of_a_built_in_lesson) {
    Random random = {1};
    int lessons = 0;
    for (const BuiltinFile *file = BUILTIN_FILES; file < BUILTIN_FILES + BUILTIN_SCENE_COUNT;
         file++) {
        Text text = {0};
        text_add_bytes(&text, (const char *)file->bytes, file->length);
        open_as(ROLE_HOST, text_string(&text));
        text_free(&text);
        if (!scene_is_lesson(sim->scene)) {
            continue;
        }
        lessons++;
        assert_int_not_equal(lesson_answer(sim->scene), 0);
        Viewer *const follower = join("");
        viewer_resize(follower, 160, 50);
        keys_of(follower, "7");
        while (lesson_stage(sim) != LESSON_RUN) {
            keys_of(viewer, "\n");
        }
        for (int i = 0; i < 60; i++) {
            pass_ms(100);
            do_anything(follower, &random);
            assert_gives_nothing_away(follower, file->name);
        }
    }
    assert_true(lessons >= 43);
}

TEST(a_follower_has_its_own_camera_and_instruments_and_copies_the_hosts_changes) {
    open_as(ROLE_HOST, TWO_BODIES "loop frames=60\n");
    Viewer *const own = join("");
    Viewer *const plain = join("");
    keys_of(own, "A8");
    assert_true(sees(own, "the whole world") && !sees(viewer, "the whole world") &&
                !sees(plain, "the whole world"));
    keys_of(viewer, "DC");
    Viewer *const late = join("");
    const double hosts = view_picture(viewer_view(viewer), sim->lanes).camera.x;
    assert_true(hosts > 20 && view_picture(viewer_view(own), sim->lanes).camera.x < 20);
    assert_near(view_picture(viewer_view(plain), sim->lanes).camera.x, hosts, 0);
    assert_near(view_picture(viewer_view(late), sim->lanes).camera.x, hosts, 0);
    assert_true(sees(plain, "accumulator +=") && sees(late, "accumulator +="));
    keys_of(own, "VC");
    assert_near(view_picture(viewer_view(own), sim->lanes).camera.x, hosts, 0);
    assert_true(!sees(own, "accumulator +=") && sees(viewer, "accumulator +="));
    change_scene("title \"Another\"\nloop frames=60\n");
    assert_true(sees(own, "Another") && sees(plain, "Another"));
}

TEST(an_instrument_that_a_tall_host_has_unasked_reaches_followers_once_it_is_switched_on) {
    open_as(ROLE_HOST, TWO_BODIES "loop frames=60\n");
    viewer_resize(viewer, 160, 60);
    Viewer *const follower = join("");
    assert_true(view_shows(viewer_view(viewer), INSTRUMENT_TIMELINE));
    assert_false(view_shows(viewer_view(follower), INSTRUMENT_TIMELINE));
    keys_of(viewer, "11");
    assert_true(view_shows(viewer_view(follower), INSTRUMENT_TIMELINE));
}

TEST(a_followers_plot_goes_to_the_body_that_the_host_selects) {
    open_as(ROLE_HOST, TWO_BODIES "loop frames=60\n");
    Viewer *const follower = join("");
    keys_of(follower, "6666");
    assert_true(sees(follower, "a.x"));
    keys_of(viewer, "e");
    assert_true(sees(follower, "b.x"));
}

TEST(a_latecomer_sees_what_one_who_was_there_sees) {
    open_as(ROLE_HOST, "loop frames=30\nview show=plot\ncircle a pos=3,5 vel=9,9 trail=5s\n");
    Viewer *const early = join("a");
    pass_ms(2000);
    Text then = screen_of(early, class_clock);
    leave(early);
    Viewer *const late = join("a");
    Text now = screen_of(late, class_clock);
    assert_string_equal(text_string(&now), text_string(&then));
    assert_true(sees(late, "frames/s 30") && sees(late, "game time 2.00s") && sees(late, "''"));
    text_free(&then);
    text_free(&now);
}

TEST(a_follower_gets_the_plot_that_it_would_get_alone) {
    static const char ball[] = "loop frames=30\ncircle a pos=3,5 vel=9,9\n";
    Text screens[2];
    for (int is_follower = 0; is_follower < 2; is_follower++) {
        open_as(is_follower ? ROLE_HOST : ROLE_ALONE, ball);
        Viewer *const user = is_follower ? join("") : viewer;
        keys_of(user, "466666");
        assert_true(sees(user, "a.y"));
        pass_ms(1000);
        screens[is_follower] = screen_of(user, class_clock);
        /* The title bar and the key bar differ. */
        *strstr(screens[is_follower].bytes, " game ") = '\0';
    }
    assert_false(sees(viewer, "a.y"));
    assert_string_equal(strchr(screens[1].bytes, '\n'), strchr(screens[0].bytes, '\n'));
    text_free(&screens[0]);
    text_free(&screens[1]);
}

TEST(only_the_host_carries_out_a_scenes_tool_keys_and_all_show_its_instruments) {
    open_as(ROLE_HOST, TWO_BODIES "loop frames=60\nat 1t tool-next repeat=3 every=1t\n"
                                  "at 5t use repeat=2 every=1t\nat 9t inspect\n");
    Viewer *const follower = join("");
    pass_ms(1000);
    assert_int_equal(bodies_in(0), 2 + 1);
    assert_true(view_shows(viewer_view(follower), INSTRUMENT_INSPECT));
}

/* Each digit is 1 if that player's Right is down in both peers. */
static void assert_held(const char *players) {
    pass_ms(200);
    for (int lane = 0; lane < 2; lane++) {
        for (int i = 0; i < 3; i++) {
            assert_near(world_variables(sim->lanes[lane].state.world)[i], players[i] - '0', 0);
        }
    }
}

TEST(the_host_hands_out_a_players_buttons_and_takes_them_back) {
    open_as(ROLE_HOST, MATCH);
    Viewer *const first = join("");
    Viewer *const second = join("");
    key_of(first, INPUT_KEY, INPUT_KEY_RIGHT);
    key_of(viewer, INPUT_KEY, INPUT_KEY_RIGHT);
    assert_held("100");
    keys_of(viewer, "H\nj\n\033");
    assert_held("000");
    key_of(viewer, INPUT_KEY, INPUT_KEY_RIGHT);
    key_of(viewer, INPUT_KEY, 'd');
    assert_held("000");
    keys_of(second, "\t"); /* Another focus must not make it another player. */
    key_of(second, INPUT_KEY, INPUT_KEY_RIGHT);
    assert_held("010");
    key_of(first, INPUT_KEY, 'd');
    key_of(viewer, INPUT_KEY_RELEASE, INPUT_KEY_RIGHT);
    assert_held("110");
    assert_true(sees(second, "you are player 2") && sees(second, " 2) game") &&
                sees(second, "score 1") && !sees(second, "first peer"));
    keys_of(viewer, "H\n\033");
    assert_held("010");
    assert_true(sees(first, "first peer") && sees(first, "second peer"));
    assert_true(sees(viewer, " viewer 2 plays 2, 2 viewers"));
    leave(second);
    assert_true(sees(viewer, "viewer 2 has left, so player 2 is yours again."));
    assert_held("000");
    key_of(viewer, INPUT_KEY_RELEASE, 'd');
    key_of(viewer, INPUT_KEY, 'd');
    assert_held("010");
    assert_false(sim->monitors[0].divergence.is_certain);
}

TEST(a_player_is_handed_to_one_follower_and_only_if_it_has_a_peer) {
    open_as(ROLE_HOST, MATCH);
    Viewer *const first = join("");
    Viewer *const second = join("");
    keys_of(viewer, "H3");
    assert_false(viewer_has_buttons(first));
    keys_of(viewer, "2j2\033");
    assert_true(!viewer_has_buttons(first) && sees(second, "you are player 2"));
    keys_of(viewer, "r");
    assert_true(viewer_has_buttons(second));
    change_scene(MATCH);
    assert_false(viewer_has_buttons(second));
}

TEST(a_players_key_does_not_erase_what_the_host_has_rewound) {
    open_as(ROLE_HOST, MATCH);
    Viewer *const player = join("");
    keys_of(viewer, "H\n\033");
    pass_ms(2000);
    keys_of(viewer, "<");
    const int64_t behind = lane_ticks_behind(sim->lanes);
    key_of(player, INPUT_KEY, INPUT_KEY_RIGHT);
    pass_ms(200);
    assert_true(behind > 0 && lane_ticks_behind(sim->lanes) == behind);
}

TEST(the_hosts_choice_stays_on_its_viewer_when_another_leaves) {
    open_as(ROLE_HOST, MATCH);
    Viewer *const first = join("");
    Viewer *const second = join("");
    join("");
    keys_of(viewer, "Hj");
    keys_of(second, "IAnn\n");
    key_of(viewer, INPUT_KEY, INPUT_KEY_RIGHT); /* It measures the names that were listed. */
    leave(first);
    keys_of(viewer, "\n");
    assert_true(viewer_has_buttons(second));
    leave(second);
    leave(followers.items[0]);
    keys_of(viewer, "1");
    assert_true(sees(viewer, " 0 viewers"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_followers_do_the_result_is_that_of_a_run_that_nobody_watches),
        cmocka_unit_test(no_key_shows_a_follower_the_answer_of_a_built_in_lesson),
        cmocka_unit_test(
            a_follower_has_its_own_camera_and_instruments_and_copies_the_hosts_changes),
        cmocka_unit_test(
            an_instrument_that_a_tall_host_has_unasked_reaches_followers_once_it_is_switched_on),
        cmocka_unit_test(a_followers_plot_goes_to_the_body_that_the_host_selects),
        cmocka_unit_test(a_latecomer_sees_what_one_who_was_there_sees),
        cmocka_unit_test(a_follower_gets_the_plot_that_it_would_get_alone),
        cmocka_unit_test(only_the_host_carries_out_a_scenes_tool_keys_and_all_show_its_instruments),
        cmocka_unit_test(the_host_hands_out_a_players_buttons_and_takes_them_back),
        cmocka_unit_test(a_player_is_handed_to_one_follower_and_only_if_it_has_a_peer),
        cmocka_unit_test(a_players_key_does_not_erase_what_the_host_has_rewound),
        cmocka_unit_test(the_hosts_choice_stays_on_its_viewer_when_another_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, end_class);
}
