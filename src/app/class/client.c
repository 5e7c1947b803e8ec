/* --join: displays the frames that a host draws for this terminal, and sends it the keys. */
#include "app/live/screen.h"
#include "protocol.h"
#include "socket.h"
#include "ticklab/ui/poll.h"

#define RETRY_PERIOD (100 * MILLISECOND)
/* A host sends several frames a second even of a still screen. */
#define LONGEST_SILENCE (2 * SECOND)
#define NOTICE_SHOWN_FOR (4 * SECOND)
/* Keys are dropped once this many bytes wait for a host that is not reading. */
enum { READ_BYTES = 65536, MOST_UNSENT_BYTES = 16384, MOST_EVENTS_IN_A_PASS = 256 };

typedef struct {
    App *app;
    LiveScreen screen;
    Connection connection; /* its `fd` is NO_SOCKET while there is no host */
    RemoteScreen remote;
    RealTime now, next_try;
    RealTime last_key, first_frame;
    RealTime asked_at;     /* when the request that is still unanswered was sent, or END_OF_TIME */
    bool has_pressed_quit; /* its last key was q. The host decides if that quits or is text */
    Text notice;           /* the message that was last shown over the top of the screen */
    bool must_present;
    bool is_ending;
} Client;

static bool is_connected(const Client *client) {
    return client->connection.fd != NO_SOCKET;
}

static bool has_frame(const Client *client) {
    return client->remote.canvas.cells != NULL;
}

static bool is_host_silent(const Client *client) {
    return client->asked_at != END_OF_TIME && client->now - client->asked_at >= LONGEST_SILENCE;
}

/* `text` may come from the host. */
static void end_with(Client *client, Status status, const char *text) {
    Report *const report = &client->app->report;
    if (*text) {
        text_add(&report->messages.text, "ticklab: ");
        text_add_printable(&report->messages.text, text);
        text_add(&report->messages.text, "\n");
    }
    report_raise(report, status);
    client->is_ending = true;
}

/* The host. */

/* Under a ForceCommand, what a user typed after `ssh -t class@server` arrives in this variable. */
static const char *own_name(const Options *options) {
    const char *const typed = getenv("SSH_ORIGINAL_COMMAND");
    return options->name ? options->name : typed ? typed : "";
}

static void try_to_connect(Client *client) {
    const Options *const options = &client->app->options;
    Report *const report = &client->app->report;
    client->next_try = client->now + RETRY_PERIOD;
    client->connection = (Connection){.fd = socket_connect(options->join, &report->messages)};
    if (is_connected(client)) {
        hello_write(&client->connection.out, options->glyphs, own_name(options));
    } else if (report->messages.errors > 0) {
        end_with(client, STATUS_BAD_INPUT, "");
    }
}

static void disconnect(Client *client) {
    if (is_connected(client)) {
        connection_close(&client->connection);
    }
    client->connection = (Connection){.fd = NO_SOCKET};
    client->asked_at = END_OF_TIME;
}

static void take_message(Client *client, ReadResult result, Message message) {
    Goodbye goodbye;
    client->first_frame = has_frame(client) ? client->first_frame : client->now;
    if (result == READ_MESSAGE && frame_read(message, &client->remote)) {
        client->asked_at = END_OF_TIME;
        client->must_present = true;
    } else if (result == READ_MESSAGE && goodbye_read(message, &goodbye)) {
        end_with(client, goodbye.is_error ? STATUS_BAD_INPUT : STATUS_OK, goodbye.text);
    } else {
        end_with(client, STATUS_BAD_INPUT, "The program at that socket is not a ticklab host.");
    }
}

static void take_messages(Client *client) {
    Connection *const connection = &client->connection;
    connection_receive(connection, READ_BYTES);
    Message message = {0};
    ReadResult result = READ_MESSAGE;
    while (!client->is_ending &&
           (result = connection_next(connection, true, &message)) != READ_NOTHING_YET) {
        take_message(client, result, message);
    }
    if (connection->has_ended && !client->is_ending) {
        disconnect(client);
        if (has_frame(client)) {
            end_with(client, STATUS_FAILED, "The connection to the host was lost.");
        }
    }
}

static void ask_for_frame(Client *client) {
    LiveScreen *const screen = &client->screen;
    const TerminalTraits traits = terminal_traits(screen->terminal);
    const bool with_instruments = screen_wants_instruments(screen, client->now);
    request_write(
        &client->connection.out,
        &(FrameRequest){traits.cols, traits.rows, screen_display(screen, with_instruments)});
    draw_timer_note_draw(&screen->timer, client->now, with_instruments);
    client->asked_at = int64_min(client->asked_at, client->now);
}

/* The terminal. */

static void take_event(Client *client, const InputEvent *event) {
    const bool can_send = is_connected(client) && client->connection.out.length < MOST_UNSENT_BYTES;
    draw_timer_note_input(&client->screen.timer, client->now);
    if (event->kind == INPUT_END) {
        client->is_ending = true;
    } else if (event->kind == INPUT_RESIZE || event->kind == INPUT_RESUME) {
        client->must_present = true;
        if (can_send) {
            ask_for_frame(client);
        }
    } else {
        client->last_key = client->now;
        if (event->kind == INPUT_KEY) {
            client->has_pressed_quit = action_for_key(event->key) == ACTION_QUIT;
        }
        if (can_send) {
            event_write(&client->connection.out, event);
        }
    }
}

static Text notice_to_show(const Client *client) {
    const Options *const options = &client->app->options;
    Text notice = {0};
    if (is_host_silent(client)) {
        text_add(&notice, "The host is not answering. Wait for it, or press q to quit.");
    } else if (!has_frame(client)) {
        text_format(&notice, "Waiting for the host to start, at %s\nPress q to quit.",
                    options->join);
    } else if (client->now - client->first_frame < NOTICE_SHOWN_FOR) {
        screen_add_notices(&client->screen, &notice);
    }
    return notice;
}

/* The host's frames build on each other, so the notice goes on a copy. */
static void present_with_notice(const Client *client) {
    const TerminalTraits traits = terminal_traits(client->screen.terminal);
    const Canvas *const remote = &client->remote.canvas;
    Canvas copy = {0};
    canvas_resize(&copy, has_frame(client) ? remote->cols : traits.cols,
                  has_frame(client) ? remote->rows : traits.rows);
    if (has_frame(client)) {
        memcpy(copy.cells, remote->cells, (size_t)(copy.cols * copy.rows) * sizeof(Cell));
        copy.needs_shades = remote->needs_shades;
    }
    view_draw_notice(&copy, text_string(&client->notice));
    terminal_present(client->screen.terminal, &copy);
    canvas_free(&copy);
}

/* A frame was asked for only when the link had room for it, so it is not held back here. */
static void present(Client *client) {
    Text notice = notice_to_show(client);
    const bool is_new = strcmp(text_string(&notice), text_string(&client->notice)) != 0;
    text_free(&client->notice);
    client->notice = notice;
    if (notice.length > 0 && (is_new || client->must_present)) {
        present_with_notice(client);
    } else if (is_new || client->must_present) {
        terminal_present(client->screen.terminal, &client->remote.canvas);
    }
    client->must_present = false;
}

/* The main loop. */

/* A viewer presses no key for most of a lecture. So unless --idle is given, a kiosk's limit on idle
 * time counts only while it waits for the host. */
static void check_for_end(Client *client) {
    const Options *const options = &client->app->options;
    if (has_frame(client) && !options_find_given(options, "idle")) {
        client->last_key = client->now;
    }
    if (client->now - client->last_key >= options->idle) {
        screen_report_idle(client->app);
        client->is_ending = true;
    }
    if (client->has_pressed_quit && (!is_connected(client) || is_host_silent(client))) {
        client->is_ending = true;
    }
}

/* A frame from the host ends the wait sooner. */
static RealTime next_pass(Client *client) {
    DrawTimer *const timer = &client->screen.timer;
    if (!is_connected(client) || client->asked_at != END_OF_TIME) {
        return client->now + RETRY_PERIOD;
    }
    const RealTime due =
        int64_max(timer->next_draw, draw_timer_next_pass(timer, client->now, false));
    return int64_max(due, client->now + BUSY_LINK_SLEEP);
}

static void run_pass(Client *client) {
    LiveScreen *const screen = &client->screen;
    InputEvent event;
    terminal_want_releases(screen->terminal, client->remote.wants_releases);
    client->now = clock_now();
    if (!is_connected(client) && client->now >= client->next_try) {
        try_to_connect(client);
    }
    for (int i = 0; i < MOST_EVENTS_IN_A_PASS && terminal_next_event(screen->terminal, &event);
         i++) {
        take_event(client, &event);
    }
    if (is_connected(client)) {
        take_messages(client);
    }
    check_for_end(client);
    if (client->is_ending) {
        return;
    }
    if (has_frame(client) || !is_connected(client) || is_host_silent(client)) {
        present(client);
    }
    const bool may_ask = is_connected(client) && client->asked_at == END_OF_TIME;
    if (may_ask && screen_is_ready(screen, client->now, false)) {
        ask_for_frame(client);
    }
    connection_send(&client->connection);
    screen_throttle(screen);
    terminal_wait(screen->terminal, next_pass(client), client->connection.fd);
}

/* The host would have to cut or alter a bad name. Two students might then have the same one, and
 * the later would take over the earlier one's votes. */
static bool check_own_name(App *app) {
    const char *const name = own_name(&app->options);
    return viewer_name_is_valid(name) ||
           diagnostics_error(&app->report.messages, NO_PLACE,
                             "cannot join under the name '%.60s': a name must be UTF-8 text of at "
                             "most %d columns, without control characters",
                             name, NAME_MOST_COLS);
}

void join_main(App *app) {
    Client client = {app, .now = clock_now(), .last_key = clock_now(), .asked_at = END_OF_TIME};
    if (!check_own_name(app) ||
        !screen_open(&client.screen, app, VIEWER_MOST_COLS, VIEWER_MOST_ROWS)) {
        report_raise(&app->report, STATUS_BAD_INPUT);
        return;
    }
    client.connection.fd = NO_SOCKET;
    while (!client.is_ending) {
        run_pass(&client);
    }
    disconnect(&client);
    terminal_close(client.screen.terminal);
    canvas_free(&client.remote.canvas);
    text_free(&client.notice);
}
