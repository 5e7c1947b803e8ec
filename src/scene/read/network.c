/* Checks that a scene's lanes can play their matches, and that its `at` lines fit them. */
#include "reader.h"

/* Reports a lane that has nobody to play with, or whose player an earlier lane has. */
static void check_match(Reader *reader, const Settings *settings, int lane) {
    const Scene *const scene = reader->scene;
    const Place place = {scene->file, .line = reader->lane_lines[lane]};
    const unsigned members = lanes_in_match(settings, scene->lane_count, lane);
    const int64_t player = settings[lane].loop.net.player;
    if (members == 1U << lane) {
        diagnostics_error(reader->diagnostics, place,
                          "only one lane has net=%s, and a match needs two or more, one for each "
                          "player, as in: --lane player=1 --lane player=2",
                          settings[lane].loop.net.mode == NET_LOCKSTEP ? "lockstep" : "rollback");
    }
    for (int other = 0; other < lane; other++) {
        if (members >> other & 1 && settings[other].loop.net.player == player) {
            diagnostics_error(reader->diagnostics, place,
                              "the lanes \"%.60s\" and \"%.60s\" are both player %d of one match; "
                              "give each its own player=, or one of them net=off",
                              scene->lanes[other].label, scene->lanes[lane].label, (int)player);
            return;
        }
    }
}

void reader_check_matches(Reader *reader, const TryDef *trial) {
    Settings settings[MAX_LANES];
    for (int lane = 0; lane < reader->scene->lane_count; lane++) {
        settings[lane] = scene_lane_settings(reader->scene, lane);
        if (trial && is_for_lane(trial->lane, lane)) {
            settings_apply(&settings[lane], &trial->changes);
        }
    }
    for (int lane = 0; lane < reader->scene->lane_count && reader->diagnostics->errors == 0;
         lane++) {
        check_match(reader, settings, lane);
    }
}

static void check_cues_keep_their_ticks(const Reader *reader, int lane) {
    const Scene *const scene = reader->scene;
    const LoopDef loop = scene_lane_settings(scene, lane).loop;
    const Cue *const cue = scene_cue_moved_by_rollback(scene, &loop, lane);
    if (cue && reader->diagnostics->errors == 0) {
        diagnostics_error(
            reader->diagnostics, (Place){scene->file, .line = cue->command.line},
            "a rule sets the timescale, which changes the length of a tick, so a rollback could "
            "move this game time to another tick; give it in ticks, as in: at 60t");
    }
}

/* Latency, jitter and loss do nothing without a match. Whoever has written net=off knows that. */
static void warn_of_unused_link(const Reader *reader) {
    const Scene *const scene = reader->scene;
    SettingSet given = reader->settings_given | scene->options.given | reader->extras->swept;
    for (int lane = 0; lane < scene->lane_count; lane++) {
        given |= scene->lanes[lane].changes.given;
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        given |= scene->cues.items[i].command.kind == COMMAND_SET
                     ? scene->cues.items[i].command.set.given
                     : 0;
    }
    if (given & LINK_SETTINGS && !(given & SETTING_BIT(SETTING_NET)) &&
        !scene_is_recording(scene)) {
        diagnostics_warning(
            reader->diagnostics, (Place){.file = scene->file},
            "%s has no effect, since no lane plays over the network; add net=lockstep or "
            "net=rollback",
            setting_info((SettingId)__builtin_ctzll(given & LINK_SETTINGS))->name);
    }
}

void reader_check_network(const Reader *reader) {
    for (int lane = 0; lane < reader->scene->lane_count; lane++) {
        check_cues_keep_their_ticks(reader, lane);
    }
    warn_of_unused_link(reader);
}
