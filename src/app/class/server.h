/* The host's side of a class: for each connection it keeps a follower of the host's viewer, passes
 * it the keys that arrive, and sends back what it draws. */
#ifndef APP_CLASS_SERVER_H
#define APP_CLASS_SERVER_H

#include "socket.h"
#include "ticklab/ui/viewer.h"

enum { MOST_VIEWERS = 200, MOST_EVENTS_A_SECOND = 200 };

typedef struct Server Server;

/* `host` must have been attached, and both must outlive the server. `listener` may be NULL. */
Server *server_create(Viewer *host, const Listener *listener);
/* Tells the viewers that the class is over. */
void server_destroy(Server *server);

/* Takes over a non-blocking socket, as if the listener had accepted it. */
void server_admit(Server *server, int fd);
/* Call this in each pass of the main loop. It never blocks, and after a few milliseconds it leaves
 * the rest for the next pass. `now` is the real clock, and `clock` the scene's. While `is_still`,
 * nothing changes on the screen but the time. */
void server_serve(Server *server, RealTime now, RealTime clock, bool is_still);

#endif
