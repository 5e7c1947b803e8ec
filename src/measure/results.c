/* The results of checks and readouts, counted and put into words. */
#include <inttypes.h>
#include <stdio.h>

#include "ticklab/measure/measurements.h"
#include "ticklab/scene/write.h"

bool check_fails(const Measurement *result) {
    return result->verdict != VERDICT_PASSED && !result->excuse;
}

CheckCounts checks_tally(const Measurements *all) {
    CheckCounts counts = {0};
    for (size_t i = 0; i < all->check_count; i++) {
        const Verdict verdict = all->list.items[i].verdict;
        counts.passed += verdict == VERDICT_PASSED;
        counts.failed += verdict == VERDICT_FAILED;
        counts.unreached += verdict == VERDICT_UNREACHED;
        counts.skipped += verdict == VERDICT_SKIPPED;
    }
    return counts;
}

bool checks_expect_blow_up(const Measurements *all) {
    for (size_t i = 0; i < all->check_count; i++) {
        const Measurement *const result = &all->list.items[i];
        if (result->check->probe.quantity == QUANTITY_BLOWN_UP &&
            result->verdict == VERDICT_PASSED && result->value != 0) {
            return true;
        }
    }
    return false;
}

bool checks_expect_desync(const Measurements *all) {
    bool expects = false;
    for (size_t i = 0; i < all->check_count && !expects; i++) {
        const Measurement *const result = &all->list.items[i];
        expects = check_asks_for_desync(result->check) && !check_fails(result);
    }
    return expects;
}

static void add_wanted(Text *out, const Check *check) {
    static const char *const relations[] = {
        [RELATION_EQUAL] = "", [RELATION_LESS] = "less than ", [RELATION_GREATER] = "more than "};
    if (check->probe.quantity == QUANTITY_HASH) {
        text_format(out, "%016" PRIx64, check->hash);
        return;
    }
    text_format(out, "%s%s", relations[check->relation], number_exact(check->value).text);
    if (check->within.amount > 0) {
        text_format(out, " within %s", tolerance_text(check->within).text);
    }
}

static void add_found(Text *out, const Measurement *result) {
    const Quantity quantity = result->check->probe.quantity;
    if (quantity == QUANTITY_HASH) {
        text_format(out, " is %016" PRIx64, result->hash);
    } else if (result->has_value) {
        text_format(out, " is %s", number_exact(result->value).text);
    } else if (result->is_undefined) {
        text_format(out, " has no value (the expression is not finite at tick %" PRId64 ")",
                    result->undefined_at);
    } else {
        text_add(out, quantity_info(quantity)->of_body ? " has no value (is the body there?)"
                                                       : " has no value");
    }
}

void check_explain(Text *out, const Lane *lane, const Measurement *result) {
    const Scene *const scene = lane->scene;
    if (result->verdict == VERDICT_UNREACHED || result->verdict == VERDICT_SKIPPED) {
        text_add(out, "expect ");
        scene_write_check(out, scene->names, result->check);
    }
    if (result->verdict == VERDICT_SKIPPED) {
        text_add(out, " cannot be checked, since --lane has replaced its lane; --no-checks "
                      "ignores the scene's checks");
    } else if (result->verdict == VERDICT_UNREACHED) {
        text_format(out, " was never reached: the run ended at tick %" PRId64, lane->state.tick);
    } else {
        if (result->check->when.kind == WHEN_TAPE) {
            text_add(out, "after the last recorded frame, ");
        } else {
            text_format(out, "at tick %" PRId64 ", ", result->tick);
        }
        scene_write_probe(out, scene->names, result->check->probe);
        add_found(out, result);
        text_add(out, "; wanted ");
        add_wanted(out, result->check);
    }
}

double readout_value(const Measurements *all, int index) {
    const Measurement readout = readout_now(all, index);
    return readout.has_value ? readout.value : (double)NAN;
}

NumberText readout_text(const Measurements *all, int index) {
    const Measurement readout = readout_now(all, index);
    NumberText text =
        number_rounded(readout_value(all, index), all->lane->scene->readouts[index].decimals);
    if (readout.has_value && readout.probe->quantity == QUANTITY_HASH) {
        snprintf(text.text, sizeof text.text, "%016" PRIx64, readout.hash);
    }
    return text;
}
