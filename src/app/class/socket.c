/* Creates, finds and removes a host's socket. */
#include "socket.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Returns the descriptor, which may be NO_SOCKET. */
static int with_our_flags(int fd) {
    if (fd != NO_SOCKET) {
        fcntl(fd, F_SETFL, O_NONBLOCK);
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    return fd;
}

static void close_keeping_errno(int fd) {
    const int error = errno;
    close(fd);
    errno = error;
}

static bool make_address(struct sockaddr_un *address, const char *path, Diagnostics *diagnostics) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address->sun_path) {
        return diagnostics_error(diagnostics, (Place){.file = path},
                                 "a socket's path can have at most %zu bytes; give a shorter one",
                                 sizeof address->sun_path - 1);
    }
    memcpy(address->sun_path, path, strlen(path));
    return true;
}

/* Returns NO_SOCKET, with errno set, on failure. */
static int connect_to(const struct sockaddr_un *address) {
    const int fd = with_our_flags(socket(AF_UNIX, SOCK_STREAM, 0));
    if (fd != NO_SOCKET && connect(fd, (const struct sockaddr *)address, sizeof *address) != 0) {
        close_keeping_errno(fd);
        return NO_SOCKET;
    }
    return fd;
}

/* Only a refused connection shows that a socket is stale. A symbolic link is not followed. */
static bool clear_path(const struct sockaddr_un *address, Diagnostics *diagnostics) {
    const Place place = {.file = address->sun_path};
    struct stat status;
    if (lstat(address->sun_path, &status) != 0) {
        return true; /* If that is not for lack of a file, binding fails too. */
    }
    if (!S_ISSOCK(status.st_mode)) {
        return diagnostics_error(diagnostics, place,
                                 "this exists and is not a socket; --host takes a path for a new "
                                 "one, as in: --host class.socket speed");
    }
    const int fd = connect_to(address);
    if (fd != NO_SOCKET) {
        close(fd);
    } else if (errno == EACCES) {
        return diagnostics_error(diagnostics, place,
                                 "this socket is someone else's; give --host another path");
    } else if (errno == ECONNREFUSED) {
        return unlink(address->sun_path) == 0 ||
               diagnostics_error(diagnostics, place, "cannot remove this stale socket: %s",
                                 strerror(errno));
    }
    return diagnostics_error(diagnostics, place,
                             "another program is using this socket; end that, or give --host "
                             "another path");
}

/* The mask gives the socket its mode from the start, so that nobody else can ever connect. */
static bool bind_privately(int fd, const struct sockaddr_un *address) {
    const mode_t mask = umask(S_IXUSR | S_IXGRP | S_IRWXO);
    const bool is_bound = bind(fd, (const struct sockaddr *)address, sizeof *address) == 0;
    umask(mask);
    return is_bound;
}

bool listener_open(Listener *listener, const char *path, Diagnostics *diagnostics) {
    struct sockaddr_un address;
    struct stat status;
    if (!make_address(&address, path, diagnostics) || !clear_path(&address, diagnostics)) {
        return false;
    }
    const int fd = with_our_flags(socket(AF_UNIX, SOCK_STREAM, 0));
    if (fd == NO_SOCKET || !bind_privately(fd, &address) || listen(fd, SOMAXCONN) != 0 ||
        lstat(path, &status) != 0) {
        close_keeping_errno(fd);
        return diagnostics_error(diagnostics, (Place){.file = path},
                                 "cannot make a socket there: %s", strerror(errno));
    }
    *listener = (Listener){fd, path, status.st_dev, status.st_ino};
    return true;
}

int listener_accept(const Listener *listener) {
    return with_our_flags(accept(listener->fd, NULL, NULL));
}

void listener_close(const Listener *listener) {
    struct stat status;
    if (lstat(listener->path, &status) == 0 && status.st_dev == listener->device &&
        status.st_ino == listener->inode) {
        unlink(listener->path);
    }
    close(listener->fd);
}

int socket_connect(const char *path, Diagnostics *diagnostics) {
    const Place place = {.file = path};
    struct sockaddr_un address;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISSOCK(status.st_mode)) {
        diagnostics_error(diagnostics, place,
                          "this is not a socket; --join takes the path that --host was given");
        return NO_SOCKET;
    }
    if (!make_address(&address, path, diagnostics)) {
        return NO_SOCKET;
    }
    const int fd = connect_to(&address);
    if (fd == NO_SOCKET && errno == EACCES) {
        diagnostics_error(diagnostics, place,
                          "this account may not join; it must be in the socket's group, and be "
                          "allowed into its folder");
    } else if (fd == NO_SOCKET && errno != ENOENT && errno != ECONNREFUSED && errno != EAGAIN) {
        diagnostics_error(diagnostics, place, "cannot join: %s", strerror(errno));
    }
    return fd;
}
