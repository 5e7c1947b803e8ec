/* A loop in any of several styles, with any of several mistakes: made_loop WORD KEY=VALUE ...
 * The tests mark hundreds of these, so it is written in C, which starts and answers quickly. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MEAN_FRAMES = 8, USUAL_CAP = 5, NO_CAP = 1000000000, SECOND = 1000000000 };

static char **words;

/* What follows KEY=, or "" for the key alone, or NULL if it is not given. */
static const char *word(const char *key) {
    const size_t length = strlen(key);
    for (char **each = words; *each; each++) {
        if (strncmp(*each, key, length) == 0 && strchr("=", (*each)[length])) {
            return *each + length + ((*each)[length] == '=');
        }
    }
    return NULL;
}

static bool word_is(const char *key, const char *value) {
    const char *const given = word(key);
    return given && strcmp(given, value) == 0;
}

/* The value may be a fraction, such as 60000/1001. */
static double number(const char *key, double usual) {
    const char *const given = word(key);
    char *rest = NULL;
    const double value = given ? strtod(given, &rest) : usual;
    return rest && *rest == '/' ? value / strtod(rest + 1, NULL) : value;
}

static double single(double value) {
    return (double)(float)value;
}

/* Its times are in seconds, or with `count` in whole units of that name. */
typedef struct {
    double unit; /* how many of its units make a second */
    double dt, acc;
    double last; /* the clock's last reading, or NaN */
    int frames;
    double recent[MEAN_FRAMES];
    int recent_count;
} Loop;

static Loop loop_start(void) {
    Loop loop = {.unit = word_is("count", "ms")   ? 1e3
                         : word_is("count", "us") ? 1e6
                         : word_is("count", "ns") ? 1e9
                                                  : 1,
                 .last = (double)NAN};
    const double dt = 1 / number("hz", 60);
    loop.dt = word("count") ? rint(dt * loop.unit) : word("single") ? single(dt) : dt;
    while (word_is("mean", "primed") && loop.recent_count < MEAN_FRAMES) {
        loop.recent[loop.recent_count++] = 1.0 / 60;
    }
    return loop;
}

static double read_clock(Loop *loop, double now, double scale) {
    if (word("own-clock")) {
        struct timespec real;
        clock_gettime(CLOCK_MONOTONIC, &real);
        now = (double)real.tv_sec + (double)real.tv_nsec / SECOND;
    }
    if (word("sleep")) {
        nanosleep(&(struct timespec){.tv_nsec = lrint(number("sleep", 0) * SECOND)}, NULL);
    }
    now = word("coarse-clock") ? single(now) : now;
    now = word("count") ? floor(now * loop->unit) : now;
    const double delta = isnan(loop->last) ? 0 : now - loop->last;
    if ((scale > 0 || !word("pause-burst")) && !(loop->last > 0 && word("stale"))) {
        loop->last = now;
    }
    return delta;
}

static double mean_with(Loop *loop, double delta) {
    loop->recent[loop->recent_count++ % MEAN_FRAMES] = delta;
    double sum = 0;
    for (int i = 0; i < MEAN_FRAMES; i++) {
        sum += loop->recent[i];
    }
    return sum / fmin(loop->recent_count, MEAN_FRAMES);
}

static double filter(Loop *loop, double delta) {
    delta = fmin(delta, number("clamp", HUGE_VAL) * loop->unit);
    delta = ++loop->frames <= number("cooldown", 0) ? fmin(delta, loop->dt) : delta;
    delta = delta > number("skip", HUGE_VAL) * loop->unit ? 0 : delta;
    delta = word("snap") && fabs(delta - 1.0 / 60) < 2e-4 ? 1.0 / 60 : delta;
    delta = word("mean") && delta > 0 ? mean_with(loop, delta) : delta;
    return word_is("wrong-speed", "slow") ? delta * 0.99
           : word("wrong-speed")          ? floor(delta * 1000) / 1000
                                          : delta;
}

static void feed(Loop *loop, double delta, double scale) {
    const bool only_pauses = word("scaled-dt") || word_is("no-timescale", "but-pause");
    loop->acc += delta * (only_pauses ? scale > 0 : word("no-timescale") ? 1 : scale);
    loop->acc = word("single") ? single(loop->acc) : loop->acc;
    loop->acc = fmin(loop->acc, number("backlog", HUGE_VAL) * loop->unit);
}

static void update(const Loop *loop, double dt, double scale) {
    const int substeps = (int)number("substeps", 1);
    for (int i = 0; i < substeps; i++) {
        printf("update %.*f\n", (int)number("digits", 17),
               dt * (word("scaled-dt") ? scale : 1) / substeps / loop->unit);
    }
}

static double cap(void) {
    const bool has_other_limit = word("clamp") || word("skip") || word("backlog");
    return word("no-cap")     ? NO_CAP
           : word("one-step") ? 1
                              : number("cap", has_other_limit ? NO_CAP : USUAL_CAP);
}

static void take_steps(Loop *loop, double scale) {
    if (word("variable-step") || word("per-frame")) {
        update(loop, word("per-frame") ? loop->dt : loop->acc, scale);
        loop->acc = 0;
        return;
    }
    const long count = lrint(fmin(cap(), (loop->acc - fmod(loop->acc, loop->dt)) / loop->dt));
    for (long i = 0; i < count; i++) {
        update(loop, loop->dt, scale);
    }
    loop->acc -= (double)count * loop->dt;
    if (!word("kept-debt") && !word("one-step")) {
        loop->acc = fmod(loop->acc, loop->dt);
    }
    if (word("lost-remainder") && (count > 0 || word_is("lost-remainder", "always"))) {
        loop->acc = 0;
    }
    if (word("semi-fixed")) {
        update(loop, loop->acc, scale);
        loop->acc = 0;
    }
}

static double alpha(const Loop *loop, double scale) {
    const double right = loop->acc / loop->dt;
    const double factor = scale > 0 ? scale : 1;
    const struct {
        const char *name;
        double alpha;
    } wrong[] = {{"", 1 - right},
                 {"seconds", loop->acc},
                 {"ahead", 1 + right},
                 {"squared", right * right},
                 {"times-scale", right * factor},
                 {"by-scale", right / factor}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        if (word_is("bad-alpha", wrong[i].name)) {
            return wrong[i].alpha;
        }
    }
    return word("no-interpolation") ? 1 : right;
}

int main(int count, char **arguments) {
    words = arguments + (count > 0);
    Loop loop = loop_start();
    for (char line[100]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        char *rest = NULL;
        const double now = strtod(line, &rest);
        const double scale = strtod(rest, NULL);
        feed(&loop, filter(&loop, read_clock(&loop, now, scale)), scale);
        take_steps(&loop, scale);
        loop.acc = word("clock-alpha") && scale == 0 ? fmod(now, loop.dt) : loop.acc;
        printf("render %.*f\n", (int)fmin(number("digits", 17), 9), alpha(&loop, scale));
    }
}
