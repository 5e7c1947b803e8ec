/* Write the loop, and have it marked: cc starter.c -o starter && ticklab --mark ./starter
 * Watch it beside the right one: ticklab track --loop ./starter */
#include <stdio.h>
#include <stdlib.h>

static const double DT = 1.0 / 60;

/* Moves the world on by one step of dt seconds. */
static void update(double dt) {
    printf("update %.9f\n", dt);
}

/* Ends the frame. The world is drawn between its last two states: 0 is the older, 1 the newer. */
static void render(double alpha) {
    printf("render %.9f\n", alpha);
    fflush(stdout);
}

/* Called for each frame, and first with the clock at the start. `now` is the clock in seconds, and
 * `scale` the timescale, which is 0 while paused. */
static void frame(double now, double scale) {
    /* Your loop goes here. This one moves the world once a frame: what does that do at 144 fps? */
    (void)now;
    (void)scale;
    update(DT);
    render(1);
}

int main(void) {
    for (char line[100]; fgets(line, sizeof line, stdin);) {
        char *rest = NULL;
        const double now = strtod(line, &rest);
        frame(now, strtod(rest, NULL));
    }
}
