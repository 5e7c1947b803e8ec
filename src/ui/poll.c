/* Keeps the questions, the voters and their votes. */
#include "ticklab/ui/poll.h"

#include "ticklab/sim/lesson.h"

/* Combining marks take no columns, so a name needs a limit in bytes too. */
enum { NAME_MOST_BYTES = UTF8_MAX * NAME_MOST_COLS };

static void destroy_voter(Voter *voter) {
    text_free(&voter->name);
    FREE_ALL(voter->choices.items, voter);
}

void poll_free(Poll *poll) {
    for (size_t i = 0; i < poll->voters.count; i++) {
        destroy_voter(poll->voters.items[i]);
    }
    FREE_ALL(poll->voters.items, poll->questions.items);
    arena_free(&poll->texts);
}

/* Votes. */

int voter_choice(const Voter *voter, size_t question) {
    return question < voter->choices.count ? voter->choices.items[question] : 0;
}

static void set_choice(Voter *voter, size_t question, int choice) {
    ARRAY_EXTEND(voter->choices, question + 1);
    voter->choices.items[question] = (uint8_t)choice;
}

Score poll_score(const Poll *poll, const Voter *voter) {
    Score score = {0, 0};
    for (size_t i = 0; i < voter->choices.count; i++) {
        const Question *const question = &poll->questions.items[i];
        if (voter_choice(voter, i) > 0 && question->is_closed && question->answer != 0) {
            score.correct += choice_is_among(voter_choice(voter, i), question->answer);
            score.total++;
        }
    }
    return score;
}

/* Adds (1) or takes away (-1) the voter's share of the present question's totals. */
static void count_voter(Poll *poll, const Voter *voter, int sign) {
    const int choice = poll->has_question ? voter_choice(voter, poll->current) : 0;
    if (choice > 0) {
        poll->counts[choice - 1] += sign;
        poll->voted += sign;
    }
    poll->may_vote += choice > 0 || voter->is_present ? sign : 0;
}

static void count_again(Poll *poll) {
    memset(poll->counts, 0, sizeof poll->counts);
    poll->voted = poll->may_vote = 0;
    for (size_t i = 0; i < poll->voters.count; i++) {
        count_voter(poll, poll->voters.items[i], 1);
    }
}

static bool is_closed(const Poll *poll) {
    return poll->has_question && poll->questions.items[poll->current].is_closed;
}

bool poll_is_open(const Poll *poll, const Sim *sim) {
    return poll->has_question && sim->lesson.step == 0 && !is_closed(poll);
}

bool poll_vote(Poll *poll, Voter *voter, const Sim *sim, int choice) {
    const bool counts = poll_is_open(poll, sim) && choice <= sim->lane_count;
    if (counts) {
        count_voter(poll, voter, -1);
        set_choice(voter, poll->current, choice);
        count_voter(poll, voter, 1);
    }
    return counts;
}

Votes poll_votes_for(const Poll *poll, const Voter *voter, const Sim *sim) {
    Votes votes = {poll_is_open(poll, sim), .is_closed = is_closed(poll)};
    if (poll->has_question && voter) {
        votes.choice = voter_choice(voter, poll->current);
        votes.score = poll_score(poll, voter);
    }
    if (votes.is_closed) {
        votes.answer = poll->questions.items[poll->current].answer;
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
    if (poll->has_question) {
        poll->current = find_or_add_question(poll, sim->scene);
    }
    count_again(poll);
    poll_follow(poll, sim);
}

/* A lesson's answer holds only for its own settings. If a verdict with other settings has closed
 * the question, a later one with its own still scores the votes. */
void poll_follow(Poll *poll, const Sim *sim) {
    Question *const question = poll->has_question ? &poll->questions.items[poll->current] : NULL;
    if (!question || (question->is_closed && (question->answer != 0 || sim->lesson.step <= 0))) {
        return;
    }
    const Question before = *question;
    question->answer = lesson_judgements_apply(sim) ? lesson_answer(sim->scene) : 0;
    question->is_closed = before.is_closed || (sim->lesson.step > 0 && poll->may_vote > 0);
    poll->closings += question->is_closed && (!before.is_closed || question->answer != 0);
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
    count_voter(poll, voter, 1);
    return voter;
}

static void forget(Poll *poll, Voter *voter) {
    ARRAY_KEEP_IF(poll->voters, i, poll->voters.items[i] != voter);
    destroy_voter(voter);
}

void poll_leave(Poll *poll, Voter *voter) {
    count_voter(poll, voter, -1);
    voter->is_present = false;
    if (voter->choices.count > 0 && poll->absent_count < POLL_MOST_ABSENT) {
        poll->absent_count++;
        count_voter(poll, voter, 1);
    } else {
        forget(poll, voter);
    }
}

/* The name keeps its first spelling, and any vote of its own on a question that is closed. */
static void take_over(const Poll *poll, Voter *voter, const Voter *absent) {
    text_clear(&voter->name);
    text_add(&voter->name, text_string(&absent->name));
    for (size_t i = 0; i < absent->choices.count; i++) {
        if (voter_choice(absent, i) > 0 &&
            (poll->questions.items[i].is_closed || voter_choice(voter, i) == 0)) {
            set_choice(voter, i, voter_choice(absent, i));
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
        take_over(poll, voter, namesake);
        forget(poll, namesake);
        poll->absent_count--;
        count_again(poll);
    }
}
