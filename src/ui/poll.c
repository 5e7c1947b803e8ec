/* Keeps the questions, the voters and their ballots. */
#include "ticklab/ui/poll.h"

#include "ticklab/sim/lesson.h"

/* Combining marks take no columns, so a name needs a limit in bytes too. */
enum { NAME_MOST_BYTES = UTF8_MAX * NAME_MOST_COLS };

static void destroy_voter(Voter *voter) {
    text_free(&voter->name);
    FREE_ALL(voter->ballots.items, voter);
}

void poll_free(Poll *poll) {
    for (size_t i = 0; i < poll->voters.count; i++) {
        destroy_voter(poll->voters.items[i]);
    }
    FREE_ALL(poll->voters.items, poll->questions.items);
    arena_free(&poll->texts);
}

/* Ballots. */

Ballot voter_ballot(const Voter *voter, size_t question) {
    return question < voter->ballots.count ? voter->ballots.items[question] : (Ballot){0};
}

static Ballot *ballot_to_fill(Voter *voter, size_t question) {
    ARRAY_EXTEND(voter->ballots, question + 1);
    return &voter->ballots.items[question];
}

Score voter_score(const Voter *voter) {
    Score score = {0, 0};
    for (size_t i = 0; i < voter->ballots.count; i++) {
        const Ballot ballot = voter->ballots.items[i];
        if (ballot.choice > 0 && ballot.answer != 0) {
            score.correct += choice_is_among(ballot.choice, ballot.answer);
            score.total++;
        }
    }
    return score;
}

/* Adds (1) or takes away (-1) the voter's share of the present question's totals. */
static void count_voter(Poll *poll, const Voter *voter, int sign) {
    const Ballot ballot = voter_ballot(voter, poll->current);
    if (poll->has_question && ballot.choice > 0) {
        poll->counts[ballot.choice - 1] += sign;
        poll->voted += sign;
    }
    poll->may_vote += ballot.choice > 0 || (voter->is_present && !ballot.is_closed) ? sign : 0;
}

static void close_if_revealed(const Poll *poll, Voter *voter) {
    const Ballot ballot = voter_ballot(voter, poll->current);
    if (poll->is_revealed && !ballot.is_closed && (voter->is_present || ballot.choice > 0)) {
        *ballot_to_fill(voter, poll->current) =
            (Ballot){ballot.choice, true, poll->questions.items[poll->current].answer};
    }
}

static void count_again(Poll *poll) {
    memset(poll->counts, 0, sizeof poll->counts);
    poll->voted = poll->may_vote = 0;
    for (size_t i = 0; i < poll->voters.count; i++) {
        close_if_revealed(poll, poll->voters.items[i]);
        count_voter(poll, poll->voters.items[i], 1);
    }
}

bool poll_is_open_to(const Poll *poll, const Voter *voter, const Sim *sim) {
    return poll->has_question && sim->lesson.step == 0 &&
           !(voter && voter_ballot(voter, poll->current).is_closed);
}

bool poll_vote(Poll *poll, Voter *voter, const Sim *sim, int choice) {
    const bool counts = poll_is_open_to(poll, voter, sim) && choice <= sim->lane_count;
    if (counts) {
        count_voter(poll, voter, -1);
        ballot_to_fill(voter, poll->current)->choice = choice;
        count_voter(poll, voter, 1);
    }
    return counts;
}

Votes poll_votes_for(const Poll *poll, const Voter *voter, const Sim *sim) {
    Votes votes = {.is_open = poll_is_open_to(poll, voter, sim)};
    if (poll->has_question && voter) {
        const Ballot ballot = voter_ballot(voter, poll->current);
        votes.has_seen_answer = ballot.is_closed;
        votes.choice = ballot.choice;
        votes.answer = ballot.answer;
        votes.score = voter_score(voter);
    }
    if (poll->is_revealed) {
        memcpy(votes.counts, poll->counts, sizeof votes.counts);
    }
    return votes;
}

/* Questions. */

static bool is_question_of(const Question *question, const Scene *scene) {
    bool is_same =
        strcmp(question->scene, scene->file) == 0 && question->lane_count == scene->lane_count;
    for (int i = 0; i < scene->lane_count && is_same; i++) {
        is_same = strcmp(question->labels[i], scene->lanes[i].label) == 0;
    }
    return is_same;
}

static const char *keep(Poll *poll, const char *text) {
    return arena_string(&poll->texts, text, strlen(text));
}

static size_t find_or_add_question(Poll *poll, const Scene *scene) {
    for (size_t i = 0; i < poll->questions.count; i++) {
        if (is_question_of(&poll->questions.items[i], scene)) {
            return i;
        }
    }
    Question question = {keep(poll, scene->file), .lane_count = scene->lane_count};
    for (int i = 0; i < scene->lane_count; i++) {
        question.labels[i] = keep(poll, scene->lanes[i].label);
    }
    ARRAY_PUSH(poll->questions, question);
    return poll->questions.count - 1;
}

void poll_open_scene(Poll *poll, const Sim *sim) {
    poll->has_question = sim->lesson_plan.has_verdict && sim->lane_count > 1;
    poll->is_revealed = false;
    if (poll->has_question) {
        poll->current = find_or_add_question(poll, sim->scene);
    }
    count_again(poll);
    poll_follow(poll, sim);
}

/* A lesson's answer holds only for its own settings. After the verdict, a `try` changes those. */
void poll_follow(Poll *poll, const Sim *sim) {
    const bool was_revealed = poll->is_revealed;
    poll->is_revealed = poll->has_question && sim->lesson.step > 0;
    if (poll->has_question && !was_revealed) {
        poll->questions.items[poll->current].answer =
            lesson_judgements_apply(sim) ? lesson_answer(sim->scene) : 0;
    }
    if (poll->is_revealed && !was_revealed) {
        count_again(poll);
        poll->closings++;
    }
}

/* Voters. */

static Voter *voter_named(const Poll *poll, const Text *name) {
    for (size_t i = 0; i < poll->voters.count; i++) {
        if (text_same_word(text_string(&poll->voters.items[i]->name), text_string(name))) {
            return poll->voters.items[i];
        }
    }
    return NULL;
}

Voter *poll_arrive(Poll *poll) {
    Voter *const voter = memory_alloc(1, sizeof *voter);
    do {
        text_clear(&voter->name);
        text_format(&voter->name, "viewer %zu", ++poll->arrivals);
    } while (voter_named(poll, &voter->name));
    voter->is_present = true;
    ARRAY_PUSH(poll->voters, voter);
    close_if_revealed(poll, voter);
    count_voter(poll, voter, 1);
    return voter;
}

static void forget(Poll *poll, Voter *voter) {
    ARRAY_KEEP_IF(poll->voters, i, poll->voters.items[i] != voter);
    destroy_voter(voter);
}

void poll_leave(Poll *poll, Voter *voter) {
    bool is_worth_keeping = voter->is_named && voter->ballots.count > 0;
    for (size_t i = 0; i < voter->ballots.count; i++) {
        is_worth_keeping = is_worth_keeping || voter->ballots.items[i].choice > 0;
    }
    count_voter(poll, voter, -1);
    voter->is_present = false;
    if (is_worth_keeping && poll->absent_count < POLL_MOST_ABSENT) {
        poll->absent_count++;
        count_voter(poll, voter, 1);
    } else {
        forget(poll, voter);
    }
}

/* A ballot that was closed under the name stays as it is. */
static void take_over_ballots(Voter *voter, const Voter *absent) {
    for (size_t i = 0; i < absent->ballots.count; i++) {
        Ballot *const own = ballot_to_fill(voter, i);
        if (absent->ballots.items[i].is_closed || (own->choice == 0 && !own->is_closed)) {
            *own = absent->ballots.items[i];
        }
    }
}

static Text printable_name(const char *typed) {
    Text name = {0};
    text_add_printable(&name, typed + strspn(typed, " \t"));
    while (name.length > NAME_MOST_BYTES || text_width(text_string(&name)) > NAME_MOST_COLS ||
           (name.length > 0 && name.bytes[name.length - 1] == ' ')) {
        text_erase_last(&name);
    }
    return name;
}

void poll_name(Poll *poll, Voter *voter, const char *typed) {
    Text name = printable_name(typed);
    if (voter->is_named || text_width(text_string(&name)) == 0) {
        text_free(&name);
        return;
    }
    text_free(&voter->name);
    const size_t length = name.length;
    Voter *namesake = NULL;
    for (int copy = 2; (namesake = voter_named(poll, &name)) && namesake->is_present; copy++) {
        text_cut(&name, length);
        text_format(&name, " (%d)", copy);
    }
    voter->name = name;
    voter->is_named = true;
    if (namesake) {
        take_over_ballots(voter, namesake);
        forget(poll, namesake);
        poll->absent_count--;
        count_again(poll);
    }
}
