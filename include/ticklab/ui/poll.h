/* The votes on the lessons' questions, of a class or of one user, from scene to scene.
 *
 * A vote may be changed until its question's verdict is shown. That closes the question for good,
 * unless no voter is there to see it, as when a lecturer rehearses. */
#ifndef TICKLAB_UI_POLL_H
#define TICKLAB_UI_POLL_H

#include "ticklab/view/view.h"

enum {
    NAME_MOST_COLS = 20,
    /* Past this many voters who have left, one more who leaves is forgotten. */
    POLL_MOST_ABSENT = 10000,
};

/* A lesson that is opened again is the same question, unless its lanes' labels have changed. */
typedef struct {
    const char *scene;
    const char *labels[MAX_LANES];
    int lane_count;
    unsigned answer; /* bit n is set if a vote for lane n is correct; 0 if that is not known */
    bool is_closed;
} Question;

typedef struct {
    Text name;
    bool is_named; /* false while the name is one that the poll made up */
    bool is_present;
    ARRAY_OF(uint8_t) choices; /* by the question's index; see voter_choice */
} Voter;

/* All zeros is empty. */
typedef struct {
    Arena texts;
    ARRAY_OF(Question) questions;
    ARRAY_OF(Voter *) voters; /* in the order in which they came */
    size_t arrivals, absent_count;
    bool has_question;     /* the present scene has one */
    size_t current;        /* its index */
    size_t closings;       /* rises when a verdict closes or scores a question */
    int counts[MAX_LANES]; /* the votes for each of its lanes */
    int voted, may_vote;   /* all its votes; those, and the voters who have yet to vote */
} Poll;

void poll_free(Poll *poll);

/* Call this when another scene has been opened. */
void poll_open_scene(Poll *poll, const Sim *sim);
/* Closes the present question if its verdict is shown. */
void poll_follow(Poll *poll, const Sim *sim);

/* The voter lasts until poll_leave. */
Voter *poll_arrive(Poll *poll);
/* The votes stay. */
void poll_leave(Poll *poll, Voter *voter);
/* Names a voter, who takes over the votes of an absent one of that name. `typed` may be any bytes.
 * It does nothing if they are blank, or if the voter has been named before. */
void poll_name(Poll *poll, Voter *voter, const char *typed);

bool poll_is_open(const Poll *poll, const Sim *sim);
/* What that voter may know of the votes now. `voter` is NULL for a host. */
Votes poll_votes_for(const Poll *poll, const Voter *voter, const Sim *sim);
/* `choice` is a lane's number. Returns false if the voter cannot vote for it now. */
bool poll_vote(Poll *poll, Voter *voter, const Sim *sim, int choice);

/* The number of the lane that it has voted for, from 1; or 0. */
int voter_choice(const Voter *voter, size_t question);
/* It counts only closed questions, so it gives no answer away. */
Score poll_score(const Poll *poll, const Voter *voter);

#endif
