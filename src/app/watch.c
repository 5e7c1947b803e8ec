#include "watch.h"

#include <sys/stat.h>

#include "ticklab/base/hash.h"
#include "ticklab/base/memory.h"

#define LOOK_EVERY (150 * MILLISECOND)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

uint64_t file_fingerprint(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    const double facts[] = {
        (double)status.st_ino,         (double)status.st_size,
        (double)status.st_mtim.tv_sec, (double)status.st_mtim.tv_nsec,
        (double)status.st_ctim.tv_sec, (double)status.st_ctim.tv_nsec,
    };
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        hash = hash_double(hash, facts[i]);
    }
    return hash;
}

Watch watch_start(const char *path) {
    const uint64_t known = path ? file_fingerprint(path) : 0;
    return (Watch){.path = known != 0 ? path : NULL, .known = known, .seen = known};
}

bool watch_has_changed(Watch *watch, RealTime now) {
    if (!watch->path || now < watch->next_look) {
        return false;
    }
    const uint64_t before = watch->seen;
    watch->next_look = now + LOOK_EVERY;
    watch->seen = file_fingerprint(watch->path);
    return watch->seen != 0 && watch->seen != watch->known && watch->seen == before;
}
