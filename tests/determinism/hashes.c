/* Prints the hash that each lane of each scene has after a fixed time. It needs no curses, so it
 * can be built for any processor.
 *
 * usage: hashes --kernels            lists the sets of vector kernels that this processor can run
 *        hashes KERNELS SCENE...     runs the scenes with that set */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "physics/simd/batches.h"
#include "ticklab/sim/sim.h"

#define RUN_TIME (10 * SECOND)

static Scene *load(const char *path) {
    FILE *const file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return NULL;
    }
    Text text = {0};
    for (char block[4096]; !feof(file) && !ferror(file);) {
        text_add_bytes(&text, block, fread(block, 1, sizeof block, file));
    }
    fclose(file);
    Diagnostics diagnostics = {0};
    Scene *const scene =
        scene_parse(&(Source){path, text.bytes, text.length, NULL}, NULL, &diagnostics);
    fputs(text_string(&diagnostics.text), stderr);
    diagnostics_free(&diagnostics);
    text_free(&text);
    return scene;
}

/* A restart would throw away the ticks whose result is to be compared. */
static void drop_restarts(Scene *scene) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->cues.count; i++) {
        if (!command_presses(&scene->cues.items[i].command, ACTION_RESTART)) {
            scene->cues.items[kept++] = scene->cues.items[i];
        }
    }
    scene->cues.count = kept;
}

static bool print_hashes(const char *path) {
    Scene *const scene = load(path);
    if (!scene) {
        return false;
    }
    drop_restarts(scene);
    Sim *const sim =
        sim_create(scene, &(SimOptions){.request = {NO_LIMIT, RUN_TIME, .last_key = NO_LIMIT}});
    while (sim_advance(sim, RUN_TIME).kind != LANE_WAITS) {
    }
    const bool ended = sim_is_over(sim);
    printf("%s", path);
    for (int lane = 0; lane < sim->lane_count; lane++) {
        printf(" %016" PRIx64, world_hash(sim->lanes[lane].state.world));
    }
    putchar('\n');
    sim_destroy(sim);
    scene_destroy(scene);
    return ended;
}

int main(int count, char **arguments) {
    const bool listing = count == 2 && strcmp(arguments[1], "--kernels") == 0;
    const Kernels *chosen = NULL;
    for (size_t i = 0; kernels_available(i); i++) {
        if (listing) {
            puts(kernels_available(i)->name);
        } else if (count > 2 && strcmp(arguments[1], kernels_available(i)->name) == 0) {
            chosen = kernels_available(i);
        }
    }
    if (listing) {
        return 0;
    }
    if (!chosen) {
        fputs("usage: hashes --kernels | hashes KERNELS SCENE...\n", stderr);
        return 2;
    }
    kernels_force(chosen);
    bool all_ran = true;
    printf("physics %d\n", PHYSICS_REVISION);
    for (int i = 2; i < count; i++) {
        all_ran = print_hashes(arguments[i]) && all_ran;
    }
    return all_ran ? 0 : 2;
}
