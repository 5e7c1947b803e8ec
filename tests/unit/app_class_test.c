/* A host's server and its viewers' connections, over pairs of sockets and on a simulated clock. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "app/class/protocol.h"
#include "app/class/server.h"
#include "class_fixture.h"

static const char MOVING[] = "loop frames=100 hz=100\ncircle a pos=3,5 vel=9,9 bounce=1\n";

static Server *server;

typedef struct {
    Connection connection;
    RemoteScreen screen;
    int frames;
    Goodbye goodbye;
} Client;

static int stop_server(void **state) {
    if (server) {
        server_destroy(server);
        server = NULL;
    }
    return end_class(state);
}

static void start_server(const char *scene) {
    stop_server(NULL);
    open_as(ROLE_HOST, scene);
    server = server_create(viewer, NULL);
}

static Client connect_silently(void) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    server_admit(server, ends[0]);
    return (Client){.connection.fd = ends[1]};
}

static Client connect_as(const char *name) {
    Client client = connect_silently();
    hello_write(&client.connection.out, GLYPHS_ASCII, name);
    connection_send(&client.connection);
    return client;
}

static void hang_up(Client *client) {
    connection_close(&client->connection);
    canvas_free(&client->screen.canvas);
}

static void serve(void) {
    pass_ms(20);
    server_serve(server, SECOND + class_clock, class_clock, false);
}

static void receive(Client *client) {
    Message message;
    connection_receive(&client->connection, 1 << 20);
    while (connection_next(&client->connection, true, &message) == READ_MESSAGE) {
        if (!goodbye_read(message, &client->goodbye)) {
            assert_true(frame_read(message, &client->screen));
            client->frames++;
        }
    }
}

static void ask(Client *client, int cols, int rows) {
    request_write(&client->connection.out, &(FrameRequest){cols, rows, {.unicode = true}});
    connection_send(&client->connection);
}

/* Serves until the client has an answer. A pass may leave a viewer for the next. */
static void exchange(Client *client) {
    const int before = client->frames;
    connection_send(&client->connection);
    for (int i = 0; client->frames == before && !client->connection.has_ended; i++) {
        assert_true(i < 1000);
        serve();
        receive(client);
    }
}

static void send_keys(Client *client, const char *keys) {
    for (; *keys; keys++) {
        event_write(&client->connection.out, &(InputEvent){INPUT_KEY, .key = (uint32_t)*keys});
    }
}

TEST(the_frames_add_up_to_what_a_follower_of_that_size_draws) {
    static const int sizes[][2] = {{80, 24}, {80, 24}, {200, 60}, {1, 1}, {50, 20}, {50, 20}};
    start_server(MOVING);
    Client client = connect_as("a");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ask(&client, sizes[i][0], sizes[i][1]);
        exchange(&client);
        Viewer *const twin = join("b");
        Canvas wanted = {0};
        viewer_resize(twin, sizes[i][0], sizes[i][1]);
        viewer_draw(twin, &(Display){class_clock, .is_live = true, .unicode = true}, &wanted);
        assert_int_equal(client.screen.canvas.cols, wanted.cols);
        assert_int_equal(client.screen.canvas.rows, wanted.rows);
        int differing = 0;
        for (int cell = 0; cell < wanted.cols * wanted.rows; cell++) {
            differing += !cell_equal(client.screen.canvas.cells[cell], wanted.cells[cell]);
        }
        assert_int_equal(differing, wanted.cols > 1); /* the name in the title bar */
        canvas_free(&wanted);
        leave(twin);
    }
    hang_up(&client);
}

TEST(a_viewer_gets_one_frame_for_a_request_however_long_it_stalls) {
    start_server(MOVING);
    Client stalled = connect_as("");
    Client other = connect_as("");
    ask(&stalled, 80, 24);
    for (int i = 0; i < 50; i++) {
        ask(&other, 80, 24);
        exchange(&other);
    }
    receive(&stalled);
    assert_int_equal(stalled.frames, 1);
    assert_int_equal(other.frames, 50);
    hang_up(&stalled);
    serve();
    assert_true(sees(viewer, " 1 viewer\n"));
    hang_up(&other);
}

TEST(a_stalled_players_button_comes_up) {
    start_server("loop frames=60\nvar down\neach tick: down = held(right)\n");
    Client client = connect_as("");
    ask(&client, 80, 24);
    exchange(&client);
    keys_of(viewer, "H\n");
    event_write(&client.connection.out,
                &(InputEvent){INPUT_KEY, INPUT_KEY_RIGHT, .will_release = true});
    connection_send(&client.connection);
    for (int pass = 1; pass <= 125; pass++) {
        serve();
        if (pass == 50 || pass == 125) {
            assert_near(world_variables(sim->lanes->state.world)[0], pass == 50, 0);
        }
    }
    hang_up(&client);
}

TEST(nonsense_ends_only_its_own_connection) {
    static const uint32_t cases[][10] = {
        {0x20544547, 0x5448202f},
        {MESSAGE_EVENT, UINT32_MAX},
        {MESSAGE_FRAME, 0},
        {MESSAGE_HELLO, 8, PROTOCOL_VERSION, 0},
        {MESSAGE_EVENT, 4, INPUT_KEY},
        {MESSAGE_EVENT, 24, INPUT_END},
        {MESSAGE_EVENT, 24, INPUT_KEY, INPUT_KEY_DELETE + 1},
        {MESSAGE_REQUEST, 32, VIEWER_MOST_COLS + 1, 24},
        {MESSAGE_REQUEST, 32, 80, VIEWER_MOST_ROWS + 1},
        {MESSAGE_REQUEST, 32, 80, 0},
    };
    start_server(MOVING);
    Client other = connect_as("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Client client = connect_as("");
        const size_t length = 8 + (cases[i][1] <= 32 ? cases[i][1] : 0);
        text_add_bytes(&client.connection.out, (const char *)cases[i], length);
        exchange(&client);
        assert_true(client.goodbye.is_error && strstr(client.goodbye.text, "could not read"));
        hang_up(&client);
        ask(&other, 80, 24);
        exchange(&other);
    }
    assert_int_equal(other.frames, COUNT_OF(cases));
    hang_up(&other);
}

TEST(another_version_is_told_so) {
    start_server(MOVING);
    Client client = connect_silently();
    const uint32_t hello[] = {MESSAGE_HELLO, 4, PROTOCOL_VERSION + 1};
    text_add_bytes(&client.connection.out, (const char *)hello, sizeof hello);
    exchange(&client);
    assert_true(client.goodbye.is_error && strstr(client.goodbye.text, "another version"));
    hang_up(&client);
}

TEST(a_name_that_would_be_cut_or_altered_is_refused) {
    static const char *const names[] = {"twenty-one-columns-01", "a\nb", "Zo\xeb"};
    start_server(QUIZ);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Client client = connect_as(names[i]);
        exchange(&client);
        assert_true(client.goodbye.is_error);
        assert_int_equal(viewer_poll(viewer)->voters.count, 0);
        hang_up(&client);
    }
}

TEST(keys_beyond_the_rate_are_dropped_and_later_ones_count_again) {
    start_server(QUIZ);
    Client client = connect_as("");
    for (int i = 0; i < MOST_EVENTS_A_SECOND / 2; i++) {
        send_keys(&client, "1");
    }
    send_keys(&client, "2");
    ask(&client, 80, 24);
    exchange(&client);
    assert_int_equal(viewer_poll(viewer)->counts[0], 1);
    send_keys(&client, "2");
    ask(&client, 80, 24);
    exchange(&client);
    assert_int_equal(viewer_poll(viewer)->counts[1], 1);
    hang_up(&client);
}

TEST(a_full_class_refuses_a_viewer_but_silent_connections_do_not_fill_it) {
    static Client clients[MOST_VIEWERS + 2];
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_cur < 1024 ? 1024 : files.rlim_cur;
    setrlimit(RLIMIT_NOFILE, &files);
    start_server(QUIZ);
    clients[0] = connect_silently();
    for (int i = 1; i <= MOST_VIEWERS; i++) {
        clients[i] = connect_as("");
    }
    Client *const last = &clients[MOST_VIEWERS];
    ask(last, 80, 24);
    exchange(last);
    for (int i = 0; i < 1000 && !sees(viewer, " 0 of 200 voted "); i++) {
        serve();
    }
    receive(&clients[0]);
    assert_true(last->frames == 1 && clients[0].connection.has_ended);
    last[1] = connect_as("");
    exchange(&last[1]);
    assert_true(last[1].goodbye.is_error && strstr(last[1].goodbye.text, "at most 200 viewers"));
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        hang_up(&clients[i]);
    }
}

TEST(a_viewer_that_quits_learns_no_answer_from_its_score) {
    start_server(QUIZ);
    Client early = connect_as("");
    Client patient = connect_as("");
    send_keys(&early, "1q");
    exchange(&early);
    assert_true(!early.goodbye.is_error && early.goodbye.text[0] == '\0');
    send_keys(&patient, "1");
    ask(&patient, 80, 24);
    exchange(&patient);
    keys_of(viewer, "\n\n");
    stop_server(NULL);
    receive(&patient);
    assert_string_equal(patient.goodbye.text,
                        "The host has ended the class. Your score: 1 of 1 correct.");
    hang_up(&early);
    hang_up(&patient);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frames_add_up_to_what_a_follower_of_that_size_draws),
        cmocka_unit_test(a_viewer_gets_one_frame_for_a_request_however_long_it_stalls),
        cmocka_unit_test(a_stalled_players_button_comes_up),
        cmocka_unit_test(nonsense_ends_only_its_own_connection),
        cmocka_unit_test(another_version_is_told_so),
        cmocka_unit_test(a_name_that_would_be_cut_or_altered_is_refused),
        cmocka_unit_test(keys_beyond_the_rate_are_dropped_and_later_ones_count_again),
        cmocka_unit_test(a_full_class_refuses_a_viewer_but_silent_connections_do_not_fill_it),
        cmocka_unit_test(a_viewer_that_quits_learns_no_answer_from_its_score),
    };
    return cmocka_run_group_tests(tests, NULL, stop_server);
}
