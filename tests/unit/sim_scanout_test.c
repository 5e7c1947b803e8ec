/* The pictures of a simulated display share copies of the world, which must never be out of date.
 */
#include "ui_fixture.h"

#define DISPLAY "loop display=60 frames=240\n"
#define STAGE "circle a pos=5,9 vel=3,0\ncircle b pos=9,9\nrod r a=9,12 b=b\nvar n\n"

static const World *newest_copy(const Lane *lane) {
    const Scanout *const scanout = &sim_telemetry(sim, lane)->scanout;
    return scanout->kept[scanout->count - 1].picture.world;
}

static void assert_copy_is_current(const Lane *lane) {
    const World *const copy = newest_copy(lane);
    const World *const world = lane->state.world;
    assert_int_equal(world_link_count(copy), world_link_count(world));
    assert_int_equal(world_body_count(copy), world_body_count(world));
    for (BodyIndex i = 0; i < world_body_count(world); i++) {
        const Body *const body = &world_bodies(world)[i];
        assert_vector(world_bodies(copy)[i].pose.pos, body->pose.pos.x, body->pose.pos.y);
        assert_vector(world_bodies(copy)[i].vel, body->vel.x, body->vel.y);
    }
}

static const Lane *run_to_next_picture(void) {
    SimNews news = advance(END_OF_TIME);
    while (news.kind != LANE_DREW) {
        news = advance(END_OF_TIME);
    }
    return news.lane;
}

TEST(each_picture_has_the_bodies_and_links_of_its_own_frame) {
    static const char *const scenes[] = {
        DISPLAY STAGE "each frame: a.x += dt\n",
        DISPLAY STAGE "each frame: if frames == 6: remove r\n",
        DISPLAY STAGE "emitter e rate=off pos=20,9\neach frame: if frames == 6: emit e\n",
        DISPLAY STAGE "at 5t restart\n",
        DISPLAY STAGE "at 5t back\n",
        DISPLAY STAGE "loop net=rollback latency=21ms\nlane \"1\"\nlane \"2\" player=2\n"
                      "at 3t push a by=0,5 player=2\n",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        open_scene(scenes[i]);
        for (int frame = 0; frame < 100; frame++) {
            assert_copy_is_current(run_to_next_picture());
        }
    }
}

TEST(frames_that_change_no_body_share_one_copy) {
    open_scene(DISPLAY STAGE "each frame: n += dt\n");
    const World *before = newest_copy(&sim->lanes[0]);
    int copies = 0;
    for (int frame = 0; frame < 240; frame++) {
        const World *const copy = newest_copy(run_to_next_picture());
        copies += copy != before;
        before = copy;
    }
    assert_int_equal(copies, 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_picture_has_the_bodies_and_links_of_its_own_frame),
        cmocka_unit_test(frames_that_change_no_body_share_one_copy),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
