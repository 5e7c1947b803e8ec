/* The messages between a host and its viewers.
 *
 * The host draws each viewer's screen, and a viewer only displays it. So a viewer never has the
 * scene or its answer. The host sends one frame for each request, so frames are skipped for a slow
 * viewer and never queued.
 *
 * A message is its type, the length of its body in bytes, and that body. Numbers are 32-bit words
 * in the machine's byte order. Neither side trusts what it reads. */
#ifndef APP_CLASS_PROTOCOL_H
#define APP_CLASS_PROTOCOL_H

#include "ticklab/base/input.h"
#include "ticklab/view/view.h"

/* Raise it for any change to a message, or to an enum that one carries. The header, the first word
 * of a hello and the goodbye must never change, since they tell a user of the mismatch. */
enum { PROTOCOL_VERSION = 1 };

enum { VIEWER_MOST_COLS = 200, VIEWER_MOST_ROWS = 60, MESSAGE_MOST_TEXT = 255 };

typedef enum {
    MESSAGE_HELLO = 0x6b636974, /* from a viewer, once. Stray bytes are unlikely to start so */
    MESSAGE_GOODBYE,            /* from the host, last */
    MESSAGE_EVENT,              /* from a viewer */
    MESSAGE_REQUEST,            /* from a viewer, for a frame */
    MESSAGE_FRAME,              /* from the host */
} MessageType;

typedef struct {
    MessageType type;
    const char *body;
    size_t length;
} Message;

/* One end of a connection. To start, set `fd` and leave the rest zero. No call blocks. */
typedef struct {
    int fd;
    bool has_ended; /* the other side has closed it; messages may still wait in `in` */
    Text in, out;
    size_t taken; /* how many bytes of `in` have been handed out as messages */
} Connection;

/* Reads up to `most` more bytes. Messages from earlier calls of connection_next become invalid. */
void connection_receive(Connection *connection, size_t most);
/* Sends as much of `out` as the socket takes. */
void connection_send(Connection *connection);
void connection_close(Connection *connection);

typedef enum { READ_NOTHING_YET, READ_MESSAGE, READ_NONSENSE } ReadResult;

/* `is_from_host` says which types of message make sense, and so how long one may be. */
ReadResult connection_next(Connection *connection, bool is_from_host, Message *message);

/* Each message has a function that adds it to the bytes to send, and one that reads it. That
 * returns false for a message of another type, or a malformed one. */

typedef struct {
    uint32_t version; /* if this is not ours, the rest is not read */
    Glyphs glyphs;
    char name[MESSAGE_MOST_TEXT + 1];
} Hello;

/* Whether the host can keep the name as it is, without cutting it or replacing a character. An
 * empty name is valid, and means that the viewer has given none. */
bool viewer_name_is_valid(const char *name);

void hello_write(Text *out, Glyphs glyphs, const char *name);
bool hello_read(Message message, Hello *hello);

typedef struct {
    bool is_error;
    char text[MESSAGE_MOST_TEXT + 1]; /* it may hold any bytes */
} Goodbye;

void goodbye_write(Text *out, bool is_error, const char *text);
bool goodbye_read(Message message, Goodbye *goodbye);

/* Only for keys and the mouse. */
void event_write(Text *out, const InputEvent *event);
bool event_read(Message message, InputEvent *event);

/* A viewer's request for a frame. The display's `clock` and `is_live` are not sent. */
typedef struct {
    int cols, rows;
    Display display;
} FrameRequest;

void request_write(Text *out, const FrameRequest *request);
bool request_read(Message message, FrameRequest *request);

/* What a viewer has been sent so far. All zeros is nothing; free `canvas` with canvas_free. */
typedef struct {
    Canvas canvas;
    bool wants_releases; /* the viewer plays, so its terminal should report released keys */
} RemoteScreen;

/* Writes how the canvas differs from `sent`, and updates that. Returns false if it does not. */
bool frame_write(Text *out, RemoteScreen *sent, const Canvas *canvas, bool wants_releases);
bool frame_read(Message message, RemoteScreen *screen);

#endif
