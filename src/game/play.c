/* Runs a game through a script, and collects the values that it reports. */
#include "ticklab/base/pack.h"
#include "ticklab/game/game.h"

static Curve *add_curve(Play *play, const char *name) {
    const Curve curve = {arena_string(&play->arena, name, strlen(name)),
                         arena_alloc(&play->arena, play->script.count, sizeof(double))};
    for (size_t frame = 0; frame < play->script.count; frame++) {
        curve.numbers[frame] = (double)NAN;
    }
    ARRAY_PUSH(play->curves, curve);
    return ARRAY_LAST(play->curves);
}

static void take_answer(Play *play, Guest *guest, size_t frame) {
    const GuestReport *const report = guest_report(guest);
    for (size_t i = 0; i < report->values.count; i++) {
        const ReportedValue *const value = &report->values.items[i];
        const Curve *const curve =
            i < play->curves.count ? &play->curves.items[i] : add_curve(play, value->name);
        curve->numbers[frame] = value->frame == (int64_t)frame ? value->number : (double)NAN;
    }
    for (double dt = 0; guest_take_step(guest, &dt);) {
        /* Only the values are compared, so the steps are discarded. */
    }
    play->wants_keys = report->wants_keys;
}

void play_run(Play *play, const char *command, size_t most_numbers, Interruption *interruption) {
    const Script *const script = &play->script;
    Guest *const guest = guest_create(command);
    Text failure = {0};
    Text remarks = {0};
    guest_expect_values(guest);
    guest_start(guest, script->items[0].now, script->items[0].scale);
    for (size_t frame = 0; frame < script->count && guest_await(guest, interruption); frame++) {
        const size_t values = guest_report(guest)->values.count;
        if (values * script->count > most_numbers) {
            text_format(&failure,
                        "reports %zu values, which for so many frames is past the limit of %d "
                        "numbers in all; report fewer, or give fewer --seconds",
                        values, MAX_GAME_NUMBERS);
            break;
        }
        take_answer(play, guest, frame);
        if (frame == 0) {
            guest_quote_remarks(guest, &remarks);
        }
        if (frame + 1 < script->count) {
            guest_ask(guest, script->items[frame + 1]);
        }
    }
    guest_stop(guest);
    if (failure.length == 0 && guest_failure(guest)) {
        text_add(&failure, guest_failure(guest));
        guest_quote_remarks(guest, &remarks);
    }
    play->failure = failure.length > 0 ? text_keep(&play->arena, &failure) : NULL;
    play->remarks = text_keep(&play->arena, &remarks);
    guest_destroy(guest);
}

void play_pack(const Play *play, Text *out) {
    pack_bytes(out, &play->wants_keys, sizeof play->wants_keys);
    pack_string(out, play->failure ? play->failure : "");
    pack_string(out, play->remarks);
    for (size_t i = 0; i < play->curves.count; i++) {
        pack_string(out, play->curves.items[i].name);
        pack_bytes(out, play->curves.items[i].numbers, play->script.count * sizeof(double));
    }
}

void play_unpack(Play *play, const Text *packed) {
    const char *rest = packed->bytes;
    unpack_bytes(&rest, &play->wants_keys, sizeof play->wants_keys);
    const char *const failure = unpack_string(&rest);
    const char *const remarks = unpack_string(&rest);
    play->failure = *failure ? arena_string(&play->arena, failure, strlen(failure)) : NULL;
    play->remarks = arena_string(&play->arena, remarks, strlen(remarks));
    while (rest < packed->bytes + packed->length) {
        const Curve *const curve = add_curve(play, unpack_string(&rest));
        unpack_bytes(&rest, curve->numbers, play->script.count * sizeof(double));
    }
}

void play_free(Play *play) {
    arena_free(&play->arena);
    FREE_ALL(play->script.items, play->curves.items);
}

size_t play_frame_at(const Play *play, double time) {
    size_t low = 0;
    for (size_t past = play->script.count; past - low > 1;) {
        const size_t middle = low + (past - low) / 2;
        if (play_time(play, middle) <= time) {
            low = middle;
        } else {
            past = middle;
        }
    }
    return low;
}

Range curve_range(const Play *play, const double *numbers) {
    Range range = EMPTY_RANGE;
    for (size_t frame = 0; frame < play->script.count; frame++) {
        range = range_widened(range, numbers[frame]);
    }
    return range;
}
