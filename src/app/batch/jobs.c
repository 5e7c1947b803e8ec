/* The pool of worker processes, and the line that shows a long run's progress. */

/* For sched_getaffinity. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for this name */

#include "jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ticklab/base/pack.h"
#include "ticklab/term/signals.h"

#define PROGRESS_AFTER SECOND
#define PROGRESS_EVERY (250 * MILLISECOND)

Progress progress_start(bool is_wanted) {
    const RealTime now = clock_now();
    return (Progress){now, is_wanted && isatty(STDERR_FILENO) ? now + PROGRESS_AFTER : END_OF_TIME,
                      0};
}

bool progress_is_due(const Progress *progress) {
    return progress->next != END_OF_TIME && clock_now() >= progress->next;
}

void progress_show(Progress *progress, const char *format, ...) {
    progress_erase(progress);
    va_list arguments;
    va_start(arguments, format);
    progress->width = vfprintf(stderr, format, arguments);
    va_end(arguments);
    progress->next = clock_now() + PROGRESS_EVERY;
}

void progress_erase(Progress *progress) {
    if (progress->width > 0) {
        fprintf(stderr, "\r%*s\r", progress->width, "");
        progress->width = 0;
    }
}

enum { POLL_MILLISECONDS = 100, READ_CHUNK = 16 << 10 };

/* What has been received from one job's worker. */
typedef struct {
    Text bytes;
    bool is_done;
    int error, signal; /* the errno if it could not start; the signal if one killed it */
} JobOutput;

typedef struct {
    pid_t pid;
    size_t job;
} Worker;

/* workers[i] writes to pipes[i]. They are two arrays because poll needs the second. */
typedef struct {
    const Jobs *jobs;
    Report *report;
    JobOutput *outputs;
    size_t started, done, taken; /* counts of jobs */
    ARRAY_OF(Worker) workers;
    ARRAY_OF(struct pollfd) pipes;
    size_t tokens_held;
    pid_t pid;
    bool has_passed_signal;
    Progress progress;
} Pool;

static pid_t parent_pid; /* of a worker, for its handler */

/* A worker may run a pool of its own, as a scene of a suite does for its sweep. To share the
 * processors among all pools, a pipe holds one byte, called a token, for each that is free. A pool
 * needs a token for each of its workers but the first. */
static int tokens[2] = {-1, -1};

/* How many processors this process may use. Under taskset or in a container, that can be fewer than
 * the machine has. */
static int64_t usable_processors(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static void make_tokens(int64_t processors) {
    if (tokens[0] >= 0 || pipe(tokens) != 0) {
        return;
    }
    fcntl(tokens[0], F_SETFL, O_NONBLOCK);
    fcntl(tokens[0], F_SETFD, FD_CLOEXEC);
    fcntl(tokens[1], F_SETFD, FD_CLOEXEC);
    for (int64_t i = 1; i < processors && write(tokens[1], "", 1) == 1; i++) {
    }
}

static bool take_token(Pool *pool) {
    const bool is_taken = read(tokens[0], &(char){0}, 1) == 1;
    pool->tokens_held += is_taken;
    return is_taken;
}

static void return_spare_tokens(Pool *pool) {
    while (pool->tokens_held > 0 && pool->tokens_held >= pool->workers.count &&
           write(tokens[1], "", 1) == 1) {
        pool->tokens_held--;
    }
}

/* A parent that gets SIGKILL cannot end its workers, so each checks once a second that its parent
 * is still there. */
static void exit_if_orphaned(int number) {
    (void)number;
    if (getppid() != parent_pid) {
        _exit(STATUS_BAD_INPUT);
    }
    alarm(1);
}

/* The bytes start with their own length, by which the parent knows that they are complete. */
static void send_report(int pipe_end, const Report *report, const Text *result) {
    Text packed = {0};
    report_pack(report, &packed);
    const size_t length = sizeof length + packed.length + result->length;
    FILE *const stream = fdopen(pipe_end, "w");
    if (stream) {
        fwrite(&length, sizeof length, 1, stream);
        fwrite(packed.bytes, 1, packed.length, stream);
        fwrite(text_string(result), 1, result->length, stream);
        fclose(stream);
    }
}

static _Noreturn void run_worker(const Pool *pool, int pipe_end) {
    for (size_t i = 0; i < pool->pipes.count; i++) {
        close(pool->pipes.items[i].fd);
    }
    parent_pid = pool->pid;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_if_orphaned, .sa_flags = SA_RESTART},
              NULL);
    alarm(1);
    *pool->report = (Report){.options = pool->report->options, .is_held = true};
    Text result = {0};
    pool->jobs->work(pool->jobs->context, pool->started, &result);
    send_report(pipe_end, pool->report, &result);
    _exit(0);
}

/* Returns 0 or an errno. */
static int start_worker(Pool *pool) {
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    const pid_t pid = fork();
    const int error = errno;
    if (pid == 0) {
        close(ends[0]);
        run_worker(pool, ends[1]);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return error;
    }
    ARRAY_PUSH(pool->workers, (Worker){pid, pool->started});
    ARRAY_PUSH(pool->pipes, (struct pollfd){ends[0], POLLIN, 0});
    return 0;
}

static bool wants_more(const Pool *pool) {
    return pool->started < pool->jobs->count && signals_ending() == 0 && !ferror(stdout);
}

/* If the system refuses another process, the job waits until a running worker has ended. */
static void start_workers(Pool *pool) {
    while (wants_more(pool) && (pool->workers.count <= pool->tokens_held || take_token(pool))) {
        const int error = start_worker(pool);
        if (error != 0 && pool->workers.count > 0) {
            return;
        }
        pool->done += error != 0;
        pool->outputs[pool->started++] = (JobOutput){.is_done = error != 0, .error = error};
    }
}

static void read_from_worker(Pool *pool, size_t index) {
    JobOutput *const output = &pool->outputs[pool->workers.items[index].job];
    char chunk[READ_CHUNK];
    const ssize_t count = read(pool->pipes.items[index].fd, chunk, sizeof chunk);
    if (count > 0) {
        text_add_bytes(&output->bytes, chunk, (size_t)count);
        return;
    }
    int status = 0;
    close(pool->pipes.items[index].fd);
    waitpid(pool->workers.items[index].pid, &status, 0);
    output->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    output->is_done = true;
    pool->done++;
    pool->workers.items[index] = pool->workers.items[--pool->workers.count];
    pool->pipes.items[index] = pool->pipes.items[--pool->pipes.count];
}

/* A terminal sends Ctrl-C to the workers too, but `kill` reaches only the parent, which passes the
 * signal on. */
static void wait_for_workers(Pool *pool) {
    if (signals_ending() != 0 && !pool->has_passed_signal) {
        pool->has_passed_signal = true;
        for (size_t i = 0; i < pool->workers.count; i++) {
            kill(pool->workers.items[i].pid, signals_ending());
        }
    }
    if (pool->pipes.count > 0 &&
        poll(pool->pipes.items, (nfds_t)pool->pipes.count, POLL_MILLISECONDS) > 0) {
        for (size_t i = pool->pipes.count; i-- > 0;) {
            if (pool->pipes.items[i].revents != 0) {
                read_from_worker(pool, i);
            }
        }
    }
}

/* Adds a worker's output to the report and to `result`. Returns false if it is incomplete. */
static bool unpack(const Text *bytes, Report *report, Text *result) {
    size_t length = 0;
    const char *packed = text_string(bytes);
    if (bytes->length >= sizeof length) {
        unpack_bytes(&packed, &length, sizeof length);
    }
    if (length == 0 || length != bytes->length) {
        return false;
    }
    report_unpack(report, &packed);
    text_add_bytes(result, packed, (size_t)(bytes->bytes + length - packed));
    return true;
}

static void take_output(Pool *pool) {
    JobOutput *const output = &pool->outputs[pool->taken];
    Report *const report = pool->report;
    Text result = {0};
    const bool is_whole = unpack(&output->bytes, report, &result);
    const char *const cause = output->error != 0    ? strerror(output->error)
                              : output->signal != 0 ? strsignal(output->signal)
                                                    : "out of memory";
    pool->jobs->take(pool->jobs->context, pool->taken++, is_whole ? &result : NULL, cause);
    if (report->out.length + report->messages.text.length > 0) {
        progress_erase(&pool->progress);
        report_flush(report);
    }
    text_free(&result);
    text_free(&output->bytes);
}

static void show_progress(Pool *pool) {
    const size_t count = pool->jobs->count;
    progress_show(&pool->progress, "running: %zu of %zu %s done, %zu%%, after %.0f s", pool->done,
                  count, pool->jobs->kind, 100 * pool->done / count,
                  real_seconds(clock_now() - pool->progress.started));
}

static void run_pool(const Jobs *jobs, Report *report) {
    Pool pool = {jobs, report, memory_alloc(jobs->count, sizeof(JobOutput)),
                 .progress = progress_start(!report->is_held), .pid = getpid()};
    const int64_t asked = report->options->jobs;
    make_tokens(asked > 0 ? asked : usable_processors());
    signals_catch_endings();
    while (wants_more(&pool) || pool.taken < pool.started) {
        start_workers(&pool);
        return_spare_tokens(&pool);
        wait_for_workers(&pool);
        while (pool.taken < pool.started && pool.outputs[pool.taken].is_done) {
            take_output(&pool);
        }
        if (progress_is_due(&pool.progress)) {
            show_progress(&pool);
        }
    }
    return_spare_tokens(&pool);
    progress_erase(&pool.progress);
    FREE_ALL(pool.outputs, pool.workers.items, pool.pipes.items);
}

void jobs_run(const Jobs *jobs, Report *report) {
    report_flush(report);
    if (jobs->count > 1) {
        run_pool(jobs, report);
        return;
    }
    Text result = {0};
    jobs->work(jobs->context, 0, &result);
    jobs->take(jobs->context, 0, &result, NULL);
    text_free(&result);
    report_flush(report);
}
