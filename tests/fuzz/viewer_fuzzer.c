/* Whatever a viewer sends, the host's run is untouched and the host sends only sound messages. The
 * same bytes also go to a viewer's reader, as if a host had sent them.
 *
 * The first byte chooses the scene, whether a hello comes first, and whether the rest is sent as it
 * is or turned into well-formed messages, which get further. */
#include <fcntl.h>
#include <sys/socket.h>

#include "app/class/protocol.h"
#include "app/class/server.h"
#include "fuzz.h"

static const char *const SCENES[] = {
    "lesson 1 asks=wrong\nnote \"Which?\"\nreveal 1s \"Cause\"\nloop frames=60\n"
    "lane \"wrong: a\" step=per-frame\nlane \"right: b\"\ncircle ball pos=5,5 trail=1s\n",
    "loop frames=60 net=rollback latency=50ms\nlane a player=1\nlane b player=2\n"
    "circle ball pos=5,5\neach tick: ball.vx += held(right) - held(left, 2)\n",
};

enum { OTHER_SCENE = 1, GREETS = 2, IS_WELL_FORMED = 4, PIECE_BYTES = 48 };

/* Each three bytes are a key, a use of the mouse or a request. */
static void add_messages(Text *out, const uint8_t *data, size_t size) {
    for (const uint8_t *at = data; at + 3 <= data + size; at += 3) {
        const unsigned kind = at[0] % (INPUT_WHEEL_DOWN + 2);
        const uint32_t key = at[1] < 0x80 ? at[1] : INPUT_KEY_DELETE - (at[1] - 0x80U) % 16;
        if (kind <= INPUT_WHEEL_DOWN) {
            event_write(out, &(InputEvent){(InputKind)kind, key, (MouseButton)(at[0] / 16 % 3),
                                           at[1], at[2] % 64, at[0] >= 0x80});
        } else {
            const Display display = {.unicode = at[0] & 16,
                                     .depth = (Depth)(at[2] / 64 % 3),
                                     .keep_instruments = at[0] & 32};
            request_write(out, &(FrameRequest){1 + at[1] % VIEWER_MOST_COLS,
                                               1 + at[2] % VIEWER_MOST_ROWS, display});
        }
    }
}

/* Returns whether all that has arrived is sound. */
static bool read_as_viewer(Connection *connection, RemoteScreen *screen) {
    Message message;
    Goodbye goodbye;
    ReadResult result = READ_MESSAGE;
    while ((result = connection_next(connection, true, &message)) == READ_MESSAGE &&
           (frame_read(message, screen) || goodbye_read(message, &goodbye))) {
    }
    return result == READ_NOTHING_YET;
}

static void talk_to(Viewer *host, Sim *sim, const uint8_t *data, size_t size) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "there are sockets");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    Server *const server = server_create(host, NULL);
    Connection connection = {.fd = ends[1]};
    RemoteScreen screen = {0};
    server_admit(server, ends[0]);
    if (data[0] & GREETS) {
        hello_write(&connection.out, (Glyphs)(data[0] / 8 % GLYPHS_COUNT), "");
    }
    RealTime clock = 0;
    for (size_t at = 1; at < size && !connection.has_ended; at += PIECE_BYTES) {
        const size_t length = size - at < PIECE_BYTES ? size - at : PIECE_BYTES;
        if (data[0] & IS_WELL_FORMED) {
            add_messages(&connection.out, data + at, length);
        } else {
            text_add_bytes(&connection.out, (const char *)data + at, length);
        }
        connection_send(&connection);
        clock += 50 * MILLISECOND;
        for (SimNews news; (news = sim_advance(sim, clock)).kind != LANE_WAITS;) {
            viewer_observe(host, news);
        }
        viewer_update(host, clock);
        server_serve(server, SECOND + clock, clock, false);
        connection_receive(&connection, 1 << 18);
        require(read_as_viewer(&connection, &screen), "a host sends only sound messages");
    }
    server_destroy(server);
    connection_close(&connection);
    canvas_free(&screen.canvas);
}

static void require_untouched(const Viewer *host, const Sim *sim) {
    require(sim->interference == RUN_UNTOUCHED && sim->lesson.step == 0 && !sim->lesson.is_led &&
                !sim->construction.is_on && sim->lanes[0].inbox.count == 0,
            "a viewer does not change the run");
    require(!viewer_has_request(host), "a viewer asks nothing of the host's process");
    const Poll *const poll = viewer_poll(host);
    require(poll->voted <= 1, "a viewer has one vote");
    for (size_t i = 0; i < poll->voters.count; i++) {
        for (const char *rest = text_string(&poll->voters.items[i]->name); *rest;) {
            require(!character_is_control(utf8_next(&rest)), "a name has no control character");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    const char *const text = SCENES[data[0] & OTHER_SCENE];
    const Source source = source_of((const uint8_t *)text, strlen(text));
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&source, NULL, &diagnostics);
    require_fair_messages(&diagnostics, true);
    Sim *const sim =
        sim_create(scene, &(SimOptions){.lanes.has_real_clock = true,
                                        .observed = true,
                                        .request = {NO_LIMIT, NO_LIMIT, .last_key = NO_LIMIT}});
    Controller *const controller = controller_create(sim, 0);
    Viewer *const host = viewer_create(&(ViewerOptions){.sandbox = -1, .role = ROLE_HOST});
    viewer_attach(host, controller, 0);
    talk_to(host, sim, data, size);
    require_untouched(host, sim);
    viewer_destroy(host);
    free(controller);
    sim_destroy(sim);
    scene_destroy(scene);

    Connection from_host = {0};
    RemoteScreen screen = {0};
    text_add_bytes(&from_host.in, (const char *)data + 1, size - 1);
    read_as_viewer(&from_host, &screen);
    text_free(&from_host.in);
    canvas_free(&screen.canvas);
    return 0;
}
