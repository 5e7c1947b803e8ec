/* Sends, receives, encodes and checks the messages of a class. */
#include "protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ticklab/base/pack.h"
#include "ticklab/ui/poll.h"

#define WORD_BYTES sizeof(uint32_t)
#define HEADER_BYTES (2 * WORD_BYTES)
#define LONGEST_SHORT_BODY ((size_t)1024)
#define LONGEST_FRAME_BODY \
    (LONGEST_SHORT_BODY + 2 * WORD_BYTES * VIEWER_MOST_COLS * VIEWER_MOST_ROWS)

enum {
    MOST_COORDINATE = 9999, /* of the mouse, which may be outside a cropped screen */
    MOST_FIGURE = 1000000,  /* of a rate in thousandths, or a time in milliseconds */
    LAST_CHARACTER = 0x10ffff,
};

/* Connections. */

static bool is_transient(int error) {
    return error == EAGAIN || error == EINTR;
}

static void drop_front(Text *bytes, size_t count) {
    if (count > 0) {
        memmove(bytes->bytes, bytes->bytes + count, bytes->length - count);
        text_cut(bytes, bytes->length - count);
    }
}

void connection_receive(Connection *connection, size_t most) {
    Text *const in = &connection->in;
    drop_front(in, connection->taken);
    connection->taken = 0;
    in->bytes = memory_reserve(in->bytes, &in->capacity, in->length + most + 1, 1);
    const ssize_t count = recv(connection->fd, in->bytes + in->length, most, 0);
    if (count > 0) {
        in->length += (size_t)count;
    } else if (count == 0 || !is_transient(errno)) {
        connection->has_ended = true;
    }
}

/* A failure does not end the connection here, since the other side's goodbye may still be unread.
 */
void connection_send(Connection *connection) {
    Text *const out = &connection->out;
    if (out->length > 0) {
        const ssize_t count = send(connection->fd, out->bytes, out->length, MSG_NOSIGNAL);
        drop_front(out, count >= 0 ? (size_t)count : is_transient(errno) ? 0 : out->length);
    }
}

void connection_close(Connection *connection) {
    close(connection->fd);
    text_free(&connection->in);
    text_free(&connection->out);
}

ReadResult connection_next(Connection *connection, bool is_from_host, Message *message) {
    const size_t available = connection->in.length - connection->taken;
    if (available < HEADER_BYTES) {
        return READ_NOTHING_YET;
    }
    const char *body = connection->in.bytes + connection->taken;
    uint32_t header[2];
    unpack_bytes(&body, header, sizeof header);
    const uint32_t type = header[0];
    const size_t length = header[1];
    const bool is_expected =
        is_from_host ? type == MESSAGE_FRAME || type == MESSAGE_GOODBYE
                     : type == MESSAGE_HELLO || type == MESSAGE_EVENT || type == MESSAGE_REQUEST;
    if (!is_expected ||
        length > (type == MESSAGE_FRAME ? LONGEST_FRAME_BODY : LONGEST_SHORT_BODY)) {
        return READ_NONSENSE;
    }
    if (available < HEADER_BYTES + length) {
        return READ_NOTHING_YET;
    }
    *message = (Message){(MessageType)type, body, length};
    connection->taken += HEADER_BYTES + length;
    return READ_MESSAGE;
}

/* Writing and reading a message's words. */

static void put_word(Text *out, uint32_t word) {
    pack_bytes(out, &word, sizeof word);
}

/* Returns where the body starts, for end_message. */
static size_t begin_message(Text *out, MessageType type, const uint32_t *words, size_t count) {
    put_word(out, type);
    put_word(out, 0);
    const size_t body = out->length;
    pack_bytes(out, words, count * WORD_BYTES);
    return body;
}

static void end_message(Text *out, size_t body) {
    const uint32_t length = (uint32_t)(out->length - body);
    memcpy(out->bytes + body - WORD_BYTES, &length, sizeof length);
}

static void write_message(Text *out, MessageType type, const uint32_t *words, size_t count,
                          const char *text) {
    const size_t body = begin_message(out, type, words, count);
    pack_bytes(out, text, strnlen(text, MESSAGE_MOST_TEXT));
    end_message(out, body);
}

/* Reads a message's body. Once a word is missing or out of range, `is_valid` stays false, and each
 * later word reads as its least allowed value. */
typedef struct {
    Message rest;
    bool is_valid;
} BodyReader;

static BodyReader read_body(Message message, MessageType type) {
    return (BodyReader){message, message.type == type};
}

static uint32_t take_word(BodyReader *reader, uint32_t least, uint32_t most) {
    uint32_t word = least;
    reader->is_valid = reader->is_valid && reader->rest.length >= WORD_BYTES;
    if (reader->is_valid) {
        unpack_bytes(&reader->rest.body, &word, sizeof word);
        reader->rest.length -= WORD_BYTES;
        reader->is_valid = word >= least && word <= most;
    }
    return reader->is_valid ? word : least;
}

static bool take_flag(BodyReader *reader) {
    return take_word(reader, 0, 1);
}

/* The text is all of the rest. */
static bool take_text(const BodyReader *reader, char text[MESSAGE_MOST_TEXT + 1]) {
    const size_t length = reader->rest.length;
    const bool fits = reader->is_valid && length <= MESSAGE_MOST_TEXT;
    if (fits) {
        memcpy(text, reader->rest.body, length);
        text[length] = '\0';
    }
    return fits;
}

static bool is_used_up(const BodyReader *reader) {
    return reader->is_valid && reader->rest.length == 0;
}

static uint32_t limited(int64_t value, int64_t most) {
    return (uint32_t)int64_max(0, int64_min(value, most));
}

/* The messages. */

bool viewer_name_is_valid(const char *name) {
    Text printable = {0};
    text_add_printable(&printable, name);
    const bool is_valid = strcmp(text_string(&printable), name) == 0 &&
                          text_width(name) <= NAME_MOST_COLS &&
                          printable.length <= (size_t)UTF8_MAX * NAME_MOST_COLS;
    text_free(&printable);
    return is_valid;
}

void hello_write(Text *out, Glyphs glyphs, const char *name) {
    const uint32_t words[] = {PROTOCOL_VERSION, glyphs};
    write_message(out, MESSAGE_HELLO, words, COUNT_OF(words), name);
}

bool hello_read(Message message, Hello *hello) {
    BodyReader reader = read_body(message, MESSAGE_HELLO);
    hello->version = take_word(&reader, 0, UINT32_MAX);
    if (hello->version != PROTOCOL_VERSION) {
        return reader.is_valid;
    }
    hello->glyphs = (Glyphs)take_word(&reader, 0, GLYPHS_COUNT - 1);
    return take_text(&reader, hello->name) && viewer_name_is_valid(hello->name);
}

void goodbye_write(Text *out, bool is_error, const char *text) {
    write_message(out, MESSAGE_GOODBYE, &(uint32_t){is_error}, 1, text);
}

bool goodbye_read(Message message, Goodbye *goodbye) {
    BodyReader reader = read_body(message, MESSAGE_GOODBYE);
    goodbye->is_error = take_flag(&reader);
    return take_text(&reader, goodbye->text);
}

void event_write(Text *out, const InputEvent *event) {
    const uint32_t words[] = {event->kind,
                              event->key,
                              event->button,
                              limited(event->col, MOST_COORDINATE),
                              limited(event->row, MOST_COORDINATE),
                              event->will_release};
    write_message(out, MESSAGE_EVENT, words, COUNT_OF(words), "");
}

bool event_read(Message message, InputEvent *event) {
    BodyReader reader = read_body(message, MESSAGE_EVENT);
    event->kind = (InputKind)take_word(&reader, 0, INPUT_WHEEL_DOWN);
    event->key = take_word(&reader, 0, INPUT_KEY_DELETE);
    event->button = (MouseButton)take_word(&reader, 0, MOUSE_RIGHT);
    event->col = (int)take_word(&reader, 0, MOST_COORDINATE);
    event->row = (int)take_word(&reader, 0, MOST_COORDINATE);
    event->will_release = take_flag(&reader);
    return is_used_up(&reader);
}

void request_write(Text *out, const FrameRequest *request) {
    const Display *const display = &request->display;
    const uint32_t words[] = {
        (uint32_t)request->cols,
        (uint32_t)request->rows,
        display->unicode,
        display->depth,
        display->low_bandwidth,
        display->keep_instruments,
        limited((int64_t)(display->presented_rate * 1000), MOST_FIGURE),
        limited((display->round_trip + MILLISECOND - 1) / MILLISECOND, MOST_FIGURE)};
    write_message(out, MESSAGE_REQUEST, words, COUNT_OF(words), "");
}

bool request_read(Message message, FrameRequest *request) {
    BodyReader reader = read_body(message, MESSAGE_REQUEST);
    Display *const display = &request->display;
    request->cols = (int)take_word(&reader, 1, VIEWER_MOST_COLS);
    request->rows = (int)take_word(&reader, 1, VIEWER_MOST_ROWS);
    display->unicode = take_flag(&reader);
    display->depth = (Depth)take_word(&reader, 0, DEPTH_SHADES);
    display->low_bandwidth = take_flag(&reader);
    display->keep_instruments = take_flag(&reader);
    display->presented_rate = take_word(&reader, 0, MOST_FIGURE) / 1000.0;
    display->round_trip = take_word(&reader, 0, MOST_FIGURE) * MILLISECOND;
    return is_used_up(&reader);
}

/* A frame is its size and two flags, and then two words for each cell that has changed: its index
 * and its colours, and its glyph and its style. After a change of size, all cells start blank. */

enum { COLOR_SHIFT = 16, TOP_BYTE_SHIFT = 24, INDEX_MASK = 0xffff, GLYPH_MASK = 0xffffff };

_Static_assert(VIEWER_MOST_COLS *VIEWER_MOST_ROWS <= INDEX_MASK, "a cell's index fits");

bool frame_write(Text *out, RemoteScreen *sent, const Canvas *canvas, bool wants_releases) {
    Canvas *const old = &sent->canvas;
    const bool has_new_heading = old->cols != canvas->cols || old->rows != canvas->rows ||
                                 old->needs_shades != canvas->needs_shades ||
                                 sent->wants_releases != wants_releases;
    canvas_resize(old, canvas->cols, canvas->rows);
    old->needs_shades = canvas->needs_shades;
    sent->wants_releases = wants_releases;
    const uint32_t words[] = {(uint32_t)canvas->cols, (uint32_t)canvas->rows, canvas->needs_shades,
                              wants_releases};
    const size_t body = begin_message(out, MESSAGE_FRAME, words, COUNT_OF(words));
    for (uint32_t i = 0; i < (uint32_t)(canvas->cols * canvas->rows); i++) {
        const Cell cell = canvas->cells[i];
        if (!cell_equal(cell, old->cells[i])) {
            old->cells[i] = cell;
            put_word(out, i | (uint32_t)cell.color << COLOR_SHIFT |
                              (uint32_t)cell.back << TOP_BYTE_SHIFT);
            put_word(out, cell.glyph | (uint32_t)cell.style << TOP_BYTE_SHIFT);
        }
    }
    end_message(out, body);
    return has_new_heading || out->length > body + sizeof words;
}

/* A control character may pass, since `term` never sends one to the terminal. */
bool frame_read(Message message, RemoteScreen *screen) {
    BodyReader reader = read_body(message, MESSAGE_FRAME);
    Canvas *const canvas = &screen->canvas;
    const uint32_t cols = take_word(&reader, 1, VIEWER_MOST_COLS);
    const uint32_t rows = take_word(&reader, 1, VIEWER_MOST_ROWS);
    if (!reader.is_valid) {
        return false;
    }
    canvas_resize(canvas, (int)cols, (int)rows);
    canvas->needs_shades = take_flag(&reader);
    screen->wants_releases = take_flag(&reader);
    while (reader.is_valid && reader.rest.length > 0) {
        const uint32_t first = take_word(&reader, 0, UINT32_MAX);
        const uint32_t second = take_word(&reader, 0, UINT32_MAX);
        const Cell cell = {second & GLYPH_MASK, (Tint)(first >> COLOR_SHIFT),
                           (uint8_t)(second >> TOP_BYTE_SHIFT), (Tint)(first >> TOP_BYTE_SHIFT)};
        if ((first & INDEX_MASK) >= cols * rows || cell.glyph > LAST_CHARACTER ||
            cell.color >= TINT_COUNT || cell.back >= TINT_COUNT) {
            return false;
        }
        canvas->cells[first & INDEX_MASK] = cell;
    }
    return reader.is_valid;
}
