/* A viewer's part in a poll: its keys for voting, and its score. */
#include "state.h"

Action votes_action_for_key(const Viewer *viewer, uint32_t key) {
    const bool is_lane = key >= '1' && key < '1' + (uint32_t)viewer->sim->lane_count;
    return is_lane && viewer->voter && poll_is_open(viewer_poll(viewer), viewer->sim)
               ? (Action)(ACTION_VOTE_1 + (key - '1'))
               : ACTION_NONE;
}

void votes_cast(Viewer *viewer, Action action) {
    Poll *const poll = &leader_of(viewer)->poll;
    if (!viewer->voter ||
        !poll_vote(poll, viewer->voter, viewer->sim, (int)(action - ACTION_VOTE_1) + 1)) {
        viewer_say(viewer, "You cannot vote for that lane now.");
    }
}

const Poll *viewer_poll(const Viewer *viewer) {
    return &(viewer->host ? viewer->host : viewer)->poll;
}

void viewer_add_score(const Viewer *viewer, Text *out) {
    const Score score =
        viewer->voter ? poll_score(viewer_poll(viewer), viewer->voter) : (Score){0, 0};
    if (score.total > 0) {
        text_format(out, "Your score: %d of %d correct.", score.correct, score.total);
    }
}
