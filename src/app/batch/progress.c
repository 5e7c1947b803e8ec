#include "progress.h"

#include <stdio.h>
#include <unistd.h>

#define PROGRESS_AFTER SECOND
#define PROGRESS_EVERY (250 * MILLISECOND)

Progress progress_start(bool is_wanted) {
    const RealTime now = clock_now();
    return (Progress){now, is_wanted && isatty(STDERR_FILENO) ? now + PROGRESS_AFTER : END_OF_TIME,
                      0};
}

bool progress_is_due(const Progress *progress) {
    return progress->next != END_OF_TIME && clock_now() >= progress->next;
}

void progress_show(Progress *progress, const char *format, ...) {
    progress_erase(progress);
    va_list arguments;
    va_start(arguments, format);
    progress->width = vfprintf(stderr, format, arguments);
    va_end(arguments);
    progress->next = clock_now() + PROGRESS_EVERY;
}

void progress_erase(Progress *progress) {
    if (progress->width > 0) {
        fprintf(stderr, "\r%*s\r", progress->width, "");
        progress->width = 0;
    }
}
