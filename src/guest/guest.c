/* Talks to a guest: sends one line, waits for its answer, and only then sends the next. It also
 * explains what a program did wrong. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "protocol.h"
#include "ticklab/base/vec.h"
#include "ticklab/guest/guest.h"

/* For reading the first line. It is long, so that a compiler or a virtual machine can start. */
#define START_TIMEOUT (10 * SECOND)
#define ANSWER_TIMEOUT (3 * SECOND)
/* For writing out buffered output, after its input has been closed. */
#define FLUSH_TIMEOUT (SECOND / 2)

/* One answer's steps may exceed all the time that the program has been given by this much. */
#define MOST_EXTRA_SECONDS 10.0

enum { MOST_ANSWER_BYTES = 16 << 20, REMARKS_KEPT = 16, CHUNK_BYTES = 16 << 10 };

typedef enum {
    PHASE_ABSENT,   /* it has not been started, or has been stopped */
    PHASE_IDLE,     /* every line has been answered */
    PHASE_UNREAD,   /* it has not read its first line yet */
    PHASE_ASKED,    /* we are waiting for its answer */
    PHASE_FLUSHING, /* it was silent, so we closed its input to see if it had buffered its answer */
    PHASE_LEAVING,  /* it has closed its output, and we are waiting for it to exit */
    PHASE_BROKEN,
} GuestPhase;

struct Guest {
    const char *command;
    bool expects_values;
    Child child;
    GuestPhase phase;
    Text failure;

    GuestFrame asked, next;
    bool has_next;
    int64_t frame;     /* of `asked`; 0 for the clock at the start */
    double time_given; /* all the seconds that it has been given since it started */
    RealTime waited;   /* in this phase */

    /* The answer so far. */
    ReplyReader output, errors;
    size_t bytes;
    double stepped; /* the sum of its steps */
    int64_t updates;
    int surplus_renders;

    ARRAY_OF(double) steps;
    size_t steps_taken;
    double alpha;
    GuestReport report;
    bool has_asked_for_keys;
    Arena value_names;

    Text remarks[REMARKS_KEPT];
    size_t remark_count, remarks_taken;
};

/* Failures. Each message names the frame, the cause, and the likely cure. */

/* A shell reports the signal that ended its command as this much above the signal's number. */
enum { SIGNAL_STATUS = 128, NOT_RUNNABLE_STATUS = 126, NOT_FOUND_STATUS = 127, MOST_SIGNALS = 32 };

/* Marks the guest as broken and kills its program. Only the first failure is kept. */
PRINTF_LIKE(2) static void fail(Guest *guest, const char *format, ...) {
    if (guest->phase == PHASE_BROKEN) {
        return;
    }
    guest->phase = PHASE_BROKEN;
    if (guest->frame == 0) {
        text_add(&guest->failure, "failed before frame 1: ");
    } else {
        text_format(&guest->failure, "failed in frame %" PRId64 ": ", guest->frame);
    }
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&guest->failure, format, arguments);
    va_end(arguments);
    child_kill(&guest->child);
}

/* The last thing that the program wrote is often its own error message. */
static void add_last_line(Guest *guest) {
    const Text *const last = RING_ITEM(guest->remarks, guest->remark_count, 0);
    if (last) {
        text_format(&guest->failure, "; its last line was '%s'", text_string(last));
    }
}

static void fail_for_ending(Guest *guest) {
    const int status = guest->child.status;
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    if (!guest->child.has_ended) {
        fail(guest, "it closed its output");
    } else if (code > SIGNAL_STATUS && code < SIGNAL_STATUS + MOST_SIGNALS) {
        fail(guest, "it crashed with signal %d (%s)", code - SIGNAL_STATUS,
             strsignal(code - SIGNAL_STATUS));
    } else if (code == NOT_FOUND_STATUS || code == NOT_RUNNABLE_STATUS) {
        fail(guest, "the shell could not %s it", code == NOT_FOUND_STATUS ? "find" : "run");
    } else {
        fail(guest, "it exited with status %d%s", code,
             code == 0 ? ", and must go on until its input ends" : "");
    }
    add_last_line(guest);
}

static void fail_for_silence(Guest *guest) {
    if (guest->phase == PHASE_UNREAD) {
        fail(guest, "it hangs: it has not read its first line in %.0f s",
             real_seconds(START_TIMEOUT));
    } else if (guest->output.length > 0) {
        fail(guest, "it did not end its line in %.0f s; each needs a newline",
             real_seconds(ANSWER_TIMEOUT));
    } else {
        fail(guest,
             "it hangs, or does not flush: no `render` came in %.0f s, and every line needs one%s",
             real_seconds(ANSWER_TIMEOUT), guest->frame == 0 ? ", the first too" : "");
    }
    add_last_line(guest);
}

static void fail_for_absurd_step(Guest *guest, double dt) {
    if (dt < 0) {
        fail(guest, "it asked for a step of %g s, which is back in time", dt);
    } else if (dt >= 1) {
        fail(guest, "it asked for a step of %g s, with %.3g s gone by; is DT in seconds?", dt,
             guest->time_given);
    } else {
        fail(guest,
             "it floods: %" PRId64
             " steps in one frame, %.3g s in all, with %.3g s gone by; are all "
             "times in seconds, and does each step take dt from the accumulator?",
             guest->updates, guest->stepped, guest->time_given);
    }
}

/* The exchange of lines. */

#define LONGEST_WAIT (10 * MILLISECOND)
#define EXIT_TIMEOUT (150 * MILLISECOND)

Guest *guest_create(const char *command) {
    Guest *const guest = memory_alloc(1, sizeof *guest);
    guest->command = command;
    return guest;
}

void guest_expect_values(Guest *guest) {
    guest->expects_values = true;
}

static void reset(Guest *guest) {
    guest_stop(guest);
    text_free(&guest->failure);
    reply_reader_free(&guest->output);
    reply_reader_free(&guest->errors);
    for (size_t i = 0; i < REMARKS_KEPT; i++) {
        text_free(&guest->remarks[i]);
    }
    FREE_ALL(guest->steps.items, guest->report.values.items, guest->report.by_name.items);
    arena_free(&guest->value_names);
    *guest = (Guest){.command = guest->command, .expects_values = guest->expects_values};
}

void guest_destroy(Guest *guest) {
    if (guest) {
        reset(guest);
        free(guest);
    }
}

static void enter_phase(Guest *guest, GuestPhase phase) {
    guest->phase = phase;
    guest->waited = 0;
}

static void send_question(Guest *guest, GuestFrame question, GuestPhase phase) {
    static const char *const buttons[] = {" left", " right", " up", " down", " fire"};
    char line[2 * sizeof(NumberText) + sizeof " left right up down fire\n"];
    char *end =
        line + snprintf(line, sizeof line, "%" PRId64 ".%09" PRId64 " %s", question.now / SECOND,
                        question.now % SECOND, number_exact(question.scale).text);
    for (size_t i = 0; i < COUNT_OF(buttons) && guest->report.wants_keys; i++) {
        end = stpcpy(end, question.buttons >> i & 1 ? buttons[i] : "");
    }
    *end++ = '\n';
    guest->time_given += real_seconds(question.now - guest->asked.now) * max_of(1, question.scale);
    guest->asked = question;
    guest->bytes = 0;
    guest->stepped = 0;
    guest->updates = 0;
    enter_phase(guest, phase);
    if (write(guest->child.ends[END_TO_STDIN], line, (size_t)(end - line)) != end - line) {
        fail(guest, "it answers without reading its input");
    }
}

void guest_start(Guest *guest, RealTime now, double scale) {
    reset(guest);
    guest->asked = (GuestFrame){now, scale, 0};
    guest->report.wants_keys = true;
    guest->errors.has_only_remarks = true;
    const int error = child_start(&guest->child, guest->command);
    if (error != 0) {
        fail(guest, "it could not be started: %s", strerror(error));
    } else {
        send_question(guest, guest->asked, PHASE_UNREAD);
    }
}

void guest_ask(Guest *guest, GuestFrame frame) {
    guest->next = frame;
    guest->has_next = true;
}

static void handle_update(Guest *guest, double dt) {
    guest->updates++;
    guest->stepped += dt;
    if (dt < 0 || guest->stepped > guest->time_given + MOST_EXTRA_SECONDS) {
        fail_for_absurd_step(guest, dt);
    } else if (dt * (double)SECOND >= 1) {
        ARRAY_PUSH(guest->steps, dt);
    }
}

static void handle_render(Guest *guest, double alpha) {
    if (guest->phase == PHASE_FLUSHING) {
        fail(guest, "its answer came only when its input ended: flush the output after `render`, "
                    "and answer each line before reading on");
    } else if (guest->phase == PHASE_ASKED || guest->phase == PHASE_UNREAD) {
        guest->alpha = alpha;
        guest->report.wants_keys = guest->has_asked_for_keys;
        enter_phase(guest, PHASE_IDLE);
    } else if (guest->child.ends[END_TO_STDIN] >= 0 || ++guest->surplus_renders > 1) {
        /* One extra `render` is allowed once its input has ended, since some loops draw as they
         * quit. */
        fail(guest, "it wrote `render` more than once for one line");
    }
}

static void handle_value(Guest *guest, Reply reply) {
    ReportedValue *const known = guest_report_find(&guest->report, reply.name);
    if (known && strcmp(known->name, reply.name) == 0) {
        *known = (ReportedValue){known->name, reply.value, guest->frame};
    } else if (guest->report.values.count == MAX_REPORTED_VALUES) {
        fail(guest, "it reports more than the limit of %d values; the next was '%.60s'",
             MAX_REPORTED_VALUES, reply.name);
    } else {
        const char *const name = arena_string(&guest->value_names, reply.name, strlen(reply.name));
        guest_report_add(&guest->report, (ReportedValue){name, reply.value, guest->frame});
    }
}

/* Only the first answer can ask for keys, so that a stray line cannot change what is sent. */
static bool is_remark(const Guest *guest, Reply reply) {
    return reply.kind == REPLY_REMARK || (reply.kind == REPLY_KEYS && guest->frame > 0) ||
           (reply.kind == REPLY_MALFORMED_VALUE && !guest->expects_values);
}

static void handle_reply(Guest *guest, Reply reply) {
    if (reply.kind == REPLY_NONE) {
        return;
    }
    if (is_remark(guest, reply)) {
        Text *const kept = &guest->remarks[guest->remark_count++ % REMARKS_KEPT];
        text_clear(kept);
        text_add(kept, reply.text);
    } else if (reply.kind == REPLY_UPDATE) {
        handle_update(guest, reply.value);
    } else if (reply.kind == REPLY_RENDER) {
        handle_render(guest, reply.value);
    } else if (reply.kind == REPLY_VALUE) {
        handle_value(guest, reply);
    } else if (reply.kind == REPLY_KEYS) {
        guest->has_asked_for_keys = true;
    } else if (reply.kind == REPLY_MALFORMED_VALUE || reply.kind == REPLY_VALUE_NOT_FINITE) {
        fail(guest,
             "it wrote '%.80s', but `value` takes a name, and then a finite number or `none`",
             reply.text);
    } else {
        fail(guest, "it wrote '%.80s', but `update` and `render` each take one finite number",
             reply.text);
    }
}

static void read_from(Guest *guest, PipeEnd end) {
    char chunk[CHUNK_BYTES];
    ReplyReader *const reader = end == END_FROM_STDOUT ? &guest->output : &guest->errors;
    const ssize_t count = read(guest->child.ends[end], chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        child_close(&guest->child, end);
    }
    for (const char *rest = chunk; count > 0 && rest < chunk + count && !guest_failure(guest);) {
        handle_reply(guest, reply_read(reader, &rest, chunk + count));
    }
    guest->bytes += count > 0 ? (size_t)count : 0;
    if (guest->bytes > MOST_ANSWER_BYTES) {
        fail(guest, "it floods: over %d MB, and no `render`", MOST_ANSWER_BYTES >> 20);
    }
}

/* Waits for output and handles it. Returns false if none came. The wait is counted only up to a
 * limit, so that suspending this process does not time the program out. */
static bool poll_output(Guest *guest, RealTime longest) {
    const int *const ends = guest->child.ends;
    struct pollfd sources[] = {{ends[END_FROM_STDERR], POLLIN, 0},
                               {ends[END_FROM_STDOUT], POLLIN, 0}};
    const RealTime began = clock_now();
    const bool had_output = poll(sources, COUNT_OF(sources), (int)(longest / MILLISECOND)) > 0;
    guest->waited += int64_min(clock_now() - began, 2 * LONGEST_WAIT);
    if (sources[0].revents) {
        read_from(guest, END_FROM_STDERR);
    }
    if (sources[1].revents && !guest_failure(guest)) {
        read_from(guest, END_FROM_STDOUT);
    }
    return had_output;
}

/* Moves to the next phase, or fails, when the program has ended or a timeout has passed.
 * `had_output` means that the pipes may hold more, so an exit is not acted on yet. */
static void check_progress(Guest *guest, bool had_output) {
    Child *const child = &guest->child;
    const bool is_over = !had_output && child_has_ended(child);
    if (guest->phase == PHASE_FLUSHING) {
        if (is_over || guest->waited > FLUSH_TIMEOUT) {
            fail_for_silence(guest);
        }
    } else if (is_over || (guest->phase == PHASE_LEAVING && guest->waited > FLUSH_TIMEOUT)) {
        fail_for_ending(guest);
    } else if (guest->phase != PHASE_LEAVING && child->ends[END_FROM_STDOUT] < 0) {
        enter_phase(guest, PHASE_LEAVING);
    } else if (guest->phase == PHASE_UNREAD && !child_has_unread_input(child)) {
        enter_phase(guest, PHASE_ASKED);
    } else if (guest->phase == PHASE_UNREAD && guest->waited > START_TIMEOUT) {
        fail_for_silence(guest);
    } else if (guest->phase == PHASE_ASKED && guest->waited > ANSWER_TIMEOUT) {
        child_close(child, END_TO_STDIN);
        enter_phase(guest, PHASE_FLUSHING);
    }
}

static bool is_awaited(const Guest *guest) {
    return guest->phase > PHASE_IDLE && guest->phase < PHASE_BROKEN;
}

StepperState guest_wait(Guest *guest) {
    const RealTime began = clock_now();
    while (is_awaited(guest) || (guest->phase == PHASE_IDLE && guest->has_next)) {
        if (guest->phase == PHASE_IDLE) {
            guest->has_next = false;
            guest->frame++;
            send_question(guest, guest->next, PHASE_ASKED);
            continue;
        }
        if (clock_now() - began >= LONGEST_WAIT) {
            return STEPPER_BUSY;
        }
        const bool had_output = poll_output(guest, LONGEST_WAIT);
        if (is_awaited(guest)) {
            check_progress(guest, had_output);
        }
    }
    return guest->phase == PHASE_IDLE ? STEPPER_READY : STEPPER_BROKEN;
}

bool guest_await(Guest *guest, Interruption *interruption) {
    StepperState state = STEPPER_BUSY;
    while (state == STEPPER_BUSY && interruption() == 0) {
        state = guest_wait(guest);
    }
    return state == STEPPER_READY;
}

void guest_stop(Guest *guest) {
    if (guest->phase == PHASE_ABSENT || guest->phase == PHASE_BROKEN) {
        return;
    }
    Child *const child = &guest->child;
    child_close(child, END_TO_STDIN);
    const RealTime began = clock_now();
    while (guest->phase == PHASE_IDLE && clock_now() - began < EXIT_TIMEOUT &&
           (poll_output(guest, MILLISECOND) || !child_has_ended(child))) {
    }
    child_kill(child);
    guest->phase = guest->phase == PHASE_BROKEN ? PHASE_BROKEN : PHASE_ABSENT;
}

bool guest_take_step(Guest *guest, double *dt) {
    if (guest->steps_taken == guest->steps.count) {
        guest->steps.count = guest->steps_taken = 0;
        return false;
    }
    *dt = guest->steps.items[guest->steps_taken++];
    return true;
}

double guest_alpha(const Guest *guest) {
    return guest->alpha;
}

const GuestReport *guest_report(const Guest *guest) {
    return &guest->report;
}

const char *guest_take_remark(Guest *guest) {
    if (guest->remark_count - guest->remarks_taken > REMARKS_KEPT) {
        guest->remarks_taken = guest->remark_count - REMARKS_KEPT;
    }
    return guest->remarks_taken < guest->remark_count
               ? text_string(&guest->remarks[guest->remarks_taken++ % REMARKS_KEPT])
               : NULL;
}

void guest_quote_remarks(Guest *guest, Text *out) {
    for (const char *remark = NULL; (remark = guest_take_remark(guest));) {
        text_format(out, "  | %s\n", remark);
    }
}

const char *guest_failure(const Guest *guest) {
    return guest->phase == PHASE_BROKEN ? text_string(&guest->failure) : NULL;
}
