/* Serves a class's viewers. They are served by fair queueing: the one that has had the least of the
 * host's time goes first. So a viewer with a costly screen, or a flood of keys, slows only itself.
 */
#include "server.h"

#include <poll.h>

#include "app/live/draw_timer.h"
#include "protocol.h"

/* No further viewer is served in a pass that has spent this long on them. */
#define PASS_BUDGET (5 * MILLISECOND)
/* A little less than 1/60 s, so that a pass that comes early is not missed. */
#define SHORTEST_FRAME_PERIOD (14 * MILLISECOND)
#define EVENT_PERIOD (SECOND / MOST_EVENTS_A_SECOND)
/* Events may come this far ahead of that rate, since a link delivers them in bursts. */
#define EVENT_ALLOWANCE (SECOND / 2)
/* A viewer that sends nothing for this long has stalled, and cannot report a released key. */
#define LONGEST_SILENCE (2 * SECOND)
enum { READ_BYTES = 4096, MOST_ADMITTED_IN_A_PASS = 16 };

typedef struct {
    Connection connection;
    Viewer *viewer; /* NULL until its hello */
    bool is_dismissed;
    bool can_read;
    RealTime last_heard;
    RealTime events_until; /* when its events so far would end, if spaced at the rate limit */
    RealTime served;       /* how much of the host's time it has used; see `Server.served` */
    FrameRequest request;
    bool wants_frame;
    bool is_stale; /* its screen may have changed since it was last drawn */
    RealTime last_drawn, last_sent;
    Canvas canvas;
    RemoteScreen sent;
} Member;

struct Server {
    Viewer *host;
    const Listener *listener;
    ARRAY_OF(Member *) members; /* in the order in which they came */
    RealTime now, clock;        /* of this pass */
    bool was_still;
    /* The highest `served` that a member had when its turn began. Idle members are moved up to near
     * this, so that they cannot save up time and then crowd out the others. */
    RealTime served;
};

/* Viewers who join and leave. */

static void dismiss(Member *member, bool is_error, const char *reason) {
    Text text = {0};
    text_add(&text, reason);
    if (member->viewer) {
        text_add(&text, text.length > 0 ? " " : "");
        viewer_add_score(member->viewer, &text);
    }
    goodbye_write(&member->connection.out, is_error, text_string(&text));
    connection_send(&member->connection);
    member->is_dismissed = true;
    text_free(&text);
}

static void destroy_member(Member *member) {
    if (member->viewer) {
        viewer_destroy(member->viewer);
    }
    connection_close(&member->connection);
    canvas_free(&member->canvas);
    canvas_free(&member->sent.canvas);
    free(member);
}

static void remove_dismissed(Server *server) {
    for (size_t i = 0; i < server->members.count; i++) {
        if (server->members.items[i]->is_dismissed) {
            destroy_member(server->members.items[i]);
            server->members.items[i] = NULL;
        }
    }
    ARRAY_KEEP_IF(server->members, i, server->members.items[i] != NULL);
}

Server *server_create(Viewer *host, const Listener *listener) {
    return memory_duplicate(&(Server){host, .listener = listener}, 1, sizeof(Server));
}

void server_destroy(Server *server) {
    for (size_t i = 0; i < server->members.count; i++) {
        dismiss(server->members.items[i], false, "The host has ended the class.");
    }
    remove_dismissed(server);
    FREE_ALL(server->members.items, server);
}

/* In a full class, the oldest connection that has not sent its hello is dropped, so that silent
 * connections cannot keep viewers out. */
static bool make_room(Server *server) {
    for (size_t i = 0; i < server->members.count && server->members.count == MOST_VIEWERS; i++) {
        if (!server->members.items[i]->viewer) {
            server->members.items[i]->is_dismissed = true;
            remove_dismissed(server);
        }
    }
    return server->members.count < MOST_VIEWERS;
}

void server_admit(Server *server, int fd) {
    Member *const member = memory_alloc(1, sizeof *member);
    member->connection.fd = fd;
    if (make_room(server)) {
        ARRAY_PUSH(server->members, member);
        return;
    }
    Text reason = {0};
    text_format(&reason, "The class is full: a host takes at most %d viewers.", MOST_VIEWERS);
    dismiss(member, true, text_string(&reason));
    text_free(&reason);
    destroy_member(member);
}

/* What a viewer sends. Each function returns false for a malformed message. */

static bool take_hello(const Server *server, Member *member, Message message) {
    Hello hello;
    if (!hello_read(message, &hello)) {
        return false;
    }
    if (hello.version != PROTOCOL_VERSION) {
        dismiss(member, true, "The host runs another version of ticklab. Both must be the same.");
        return true;
    }
    member->viewer = viewer_add_follower(server->host, hello.glyphs, hello.name);
    viewer_resize(member->viewer, USUAL_COLS, USUAL_ROWS);
    viewer_update(member->viewer, server->clock);
    return true;
}

/* An event beyond the rate is dropped. It may be a release, so all keys then count as released. */
static bool take_event(const Server *server, Member *member, Message message) {
    InputEvent event;
    if (!event_read(message, &event)) {
        return false;
    }
    member->events_until = int64_max(member->events_until, server->now);
    if (member->events_until - server->now < EVENT_ALLOWANCE) {
        member->events_until += EVENT_PERIOD;
    } else {
        event.kind = INPUT_ALL_RELEASED;
    }
    viewer_handle(member->viewer, &event, server->clock);
    member->is_stale = true;
    if (viewer_take_request(member->viewer).kind == REQUEST_QUIT) {
        dismiss(member, false, "");
    }
    return true;
}

static bool take_request(Member *member, Message message) {
    member->wants_frame = request_read(message, &member->request);
    member->is_stale = member->is_stale || member->request.cols != member->canvas.cols ||
                       member->request.rows != member->canvas.rows;
    return member->wants_frame;
}

static bool take_message(const Server *server, Member *member, Message message) {
    return !member->viewer                 ? take_hello(server, member, message)
           : message.type == MESSAGE_EVENT ? take_event(server, member, message)
                                           : take_request(member, message);
}

static void take_messages(const Server *server, Member *member) {
    Connection *const connection = &member->connection;
    connection_receive(connection, READ_BYTES);
    member->last_heard = server->now;
    Message message;
    ReadResult result = READ_MESSAGE;
    while (!member->is_dismissed &&
           (result = connection_next(connection, false, &message)) != READ_NOTHING_YET) {
        if (result == READ_NONSENSE || !take_message(server, member, message)) {
            dismiss(member, true, "The host could not read what this viewer sent.");
        }
    }
    member->is_dismissed = member->is_dismissed || connection->has_ended;
}

/* What the host sends to a viewer. */

static bool is_frame_due(const Server *server, const Member *member) {
    return member->wants_frame && !member->is_dismissed && member->connection.out.length == 0 &&
           server->now - member->last_drawn >=
               (member->is_stale ? SHORTEST_FRAME_PERIOD : STILL_DRAW_PERIOD);
}

/* A frame without a change is sent only now and then, to show that the host is there. */
static void draw_frame(const Server *server, Member *member) {
    FrameRequest *const request = &member->request;
    Display display = request->display;
    display.clock = server->clock;
    display.is_live = true;
    if (request->cols != member->canvas.cols || request->rows != member->canvas.rows) {
        viewer_resize(member->viewer, request->cols, request->rows);
    }
    /* The last frame before a pause must be whole, since it stays. */
    display.keep_instruments = display.keep_instruments && !server->was_still;
    viewer_draw(member->viewer, &display, &member->canvas);
    member->last_drawn = server->now;
    member->is_stale = false;
    Text *const out = &member->connection.out;
    if (frame_write(out, &member->sent, &member->canvas, viewer_has_buttons(member->viewer)) ||
        server->now - member->last_sent >= STILL_DRAW_PERIOD) {
        member->last_sent = server->now;
        member->wants_frame = false;
    } else {
        text_clear(out);
    }
}

/* One pass of the main loop. */

static void admit_newcomers(Server *server) {
    int fd = NO_SOCKET;
    for (int i = 0;
         i < MOST_ADMITTED_IN_A_PASS && (fd = listener_accept(server->listener)) != NO_SOCKET;
         i++) {
        server_admit(server, fd);
    }
}

static void find_readable(const Server *server) {
    struct pollfd watched[MOST_VIEWERS];
    for (size_t i = 0; i < server->members.count; i++) {
        watched[i] = (struct pollfd){server->members.items[i]->connection.fd, POLLIN, 0};
    }
    poll(watched, (nfds_t)server->members.count, 0);
    for (size_t i = 0; i < server->members.count; i++) {
        server->members.items[i]->can_read = watched[i].revents != 0;
    }
}

static void update_viewer(const Server *server, const Member *member) {
    if (server->now - member->last_heard >= LONGEST_SILENCE) {
        viewer_handle(member->viewer, &(InputEvent){.kind = INPUT_ALL_RELEASED}, server->clock);
    }
    viewer_update(member->viewer, server->clock);
}

static int compare_served(const void *left, const void *right) {
    const Member *const *const a = left;
    const Member *const *const b = right;
    return ORDER_OF((*a)->served, (*b)->served);
}

/* Returns how long it took. */
static RealTime serve_member(Server *server, Member *member) {
    const RealTime start = clock_now();
    if (member->can_read) {
        take_messages(server, member);
    }
    if (is_frame_due(server, member)) {
        draw_frame(server, member);
    }
    const RealTime taken = clock_now() - start;
    server->served = int64_max(server->served, member->served);
    member->served += taken;
    return taken;
}

void server_serve(Server *server, RealTime now, RealTime clock, bool is_still) {
    const bool has_moved = !is_still || !server->was_still;
    server->now = now;
    server->clock = clock;
    server->was_still = is_still;
    if (server->listener) {
        admit_newcomers(server);
    }
    find_readable(server);
    Member *queue[MOST_VIEWERS];
    size_t count = 0;
    for (size_t i = 0; i < server->members.count; i++) {
        Member *const member = server->members.items[i];
        member->is_stale = member->is_stale || has_moved;
        member->served = int64_max(member->served, server->served - PASS_BUDGET);
        if (member->viewer) {
            update_viewer(server, member);
        }
        if (member->can_read || is_frame_due(server, member)) {
            queue[count++] = member;
        }
    }
    qsort(queue, count, sizeof(Member *), compare_served);
    RealTime spent = 0;
    for (size_t i = 0; i < count && spent < PASS_BUDGET; i++) {
        spent += serve_member(server, queue[i]);
    }
    /* Sending wakes the viewers, which may take the processor, so it comes after the drawing. */
    for (size_t i = 0; i < server->members.count; i++) {
        connection_send(&server->members.items[i]->connection);
    }
    remove_dismissed(server);
}
