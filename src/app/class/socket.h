/* The Unix socket at which a host serves its class. Every descriptor here is non-blocking, and is
 * not passed on to other programs. */
#ifndef APP_CLASS_SOCKET_H
#define APP_CLASS_SOCKET_H

#include <sys/types.h>

#include "ticklab/base/diagnostics.h"

enum { NO_SOCKET = -1 };

typedef struct {
    int fd;
    const char *path;
    dev_t device; /* with the inode, this tells our socket from a later file of that name */
    ino_t inode;
} Listener;

/* Creates the socket, for its owner and its group only. It replaces a socket on which nobody
 * listens. If anything else is at the path, it reports an error and returns false. */
bool listener_open(Listener *listener, const char *path, Diagnostics *diagnostics);
/* The next connection, or NO_SOCKET. */
int listener_accept(const Listener *listener);
/* Also removes the socket. */
void listener_close(const Listener *listener);

/* Returns NO_SOCKET if there is no host yet. If waiting for one cannot help, it also reports an
 * error. */
int socket_connect(const char *path, Diagnostics *diagnostics);

#endif
