#include "summary.h"

#include <inttypes.h>

#include "json.h"

static const char *verdict_of(const Agreement *agreement) {
    return agreement->agrees ? "agrees" : "differs";
}

static void add_json_comparison(Text *out, const Agreement *agreement, int lane) {
    if (!agreement) {
        text_add(out, "\"comparison\":null,\"compared_rows\":null,\"compared_columns\":null,");
        return;
    }
    json_add_string(out, "comparison", verdict_of(agreement));
    text_format(out, "\"compared_rows\":%zu,\"compared_columns\":[", agreement->rows[lane]);
    for (int i = 0; i < agreement->column_count; i++) {
        text_format(out, "%s\"%s\"", i > 0 ? "," : "", agreement->columns[i]);
    }
    text_add(out, "],");
}

static void add_json_readouts(Text *out, const Lane *lane, const Readouts *readouts) {
    text_add(out, "\"readouts\":{");
    for (int i = 0; i < lane->scene->readout_count; i++) {
        const double value = readout_value(readouts, lane, i);
        text_add(out, i > 0 ? "," : "");
        json_add_quoted(out, lane->scene->readouts[i].key);
        text_add(out, ":");
        if (isfinite(value) && lane->scene->readouts[i].probe.quantity == QUANTITY_HASH) {
            json_add_quoted(out, readout_text(readouts, lane, i).text);
        } else {
            text_add(out, isfinite(value) ? number_exact(value).text : "null");
        }
    }
    text_add(out, "},");
}

void summary_write_json(Text *out, const Lane *lane, const Measures *measures,
                        const Agreement *agreement) {
    const CheckCounts checks = checks_tally(&measures->checks);
    const World *const world = lane->state.world;
    const Momentum momentum = world_momentum(world);
    text_add(out, "{");
    json_add_string(out, "scene", lane->scene->file);
    json_add_string(out, "lane", lane->label);
    json_add_count(out, "ticks", lane->state.tick);
    json_add_count(out, "frames", lane->totals.frames);
    json_add_number(out, "game_time", span_seconds(lane->state.time.elapsed));
    json_add_number(out, "real_time", real_seconds(lane->machine.last_end));
    json_add_count(out, "cap_hits", lane->totals.cap_hits);
    json_add_number(out, "dropped", span_seconds(lane->totals.dropped));
    json_add_count(out, "bodies", world_body_count(world));
    json_add_number(out, "energy_start", lane->energy_start);
    json_add_number(out, "energy", world_energy(world).total);
    json_add_number(out, "momentum_x", momentum.linear.x);
    json_add_number(out, "momentum_y", momentum.linear.y);
    json_add_number(out, "angular_momentum", momentum.angular);
    text_format(out, "\"blown_up\":%s,\"hash\":\"%016" PRIx64 "\",",
                world_status(world).condition == WORLD_BLOWN_UP ? "true" : "false",
                world_hash(world));
    json_add_count(out, "physics", world_def(world)->revision);
    add_json_readouts(out, lane, &measures->readouts);
    add_json_comparison(out, agreement, lane->index);
    text_format(out, "\"passed\":%zu,\"failed\":%zu,\"skipped\":%zu}\n", checks.passed,
                checks.failed + checks.unreached, checks.skipped);
}

static NumberText figure(double value) {
    return number_rounded(value, 3);
}

static void add_readouts(Text *out, const Lane *lane, const Readouts *readouts) {
    for (int i = 0; i < lane->scene->readout_count; i++) {
        const Readout *const readout = &lane->scene->readouts[i];
        const char *const unit = readout_unit(readout);
        text_format(out, "  readout   %s: %s%s%s", readout->label,
                    readout_text(readouts, lane, i).text, *unit ? " " : "", unit);
        if (readout->has_truth) {
            text_format(out, " (true %s)", number_rounded(readout->truth, readout->decimals).text);
        }
        text_add(out, "\n");
    }
}

void summary_write_text(Text *out, const Lane *lane, const Measures *measures,
                        const Agreement *agreement) {
    const CheckCounts checks = checks_tally(&measures->checks);
    const World *const world = lane->state.world;
    const Vec2 momentum = world_momentum(world).linear;
    text_add_printable(out, lane->scene->file);
    if (lane->label[0]) {
        text_add(out, ", lane \"");
        text_add_printable(out, lane->label);
        text_add(out, "\"");
    }
    text_format(out, "\n  ticks     %" PRId64 " in %" PRId64 " frames\n", lane->state.tick,
                lane->totals.frames);
    text_format(out, "  time      %s s game, %s s real\n",
                figure(span_seconds(lane->state.time.elapsed)).text,
                figure(real_seconds(lane->machine.last_end)).text);
    text_format(out, "  cap hits  %" PRId64 ", %s s dropped\n", lane->totals.cap_hits,
                figure(span_seconds(lane->totals.dropped)).text);
    text_format(out, "  bodies    %" PRId32 "%s\n", world_body_count(world),
                world_status(world).condition == WORLD_BLOWN_UP ? ", blown up" : "");
    text_format(out, "  energy    %s J at the start, %s J at the end\n",
                figure(lane->energy_start).text, figure(world_energy(world).total).text);
    text_format(out, "  momentum  %s, %s kg m/s\n", figure(momentum.x).text,
                figure(momentum.y).text);
    text_format(out, "  hash      %016" PRIx64 " (physics %d)\n", world_hash(world),
                world_def(world)->revision);
    add_readouts(out, lane, &measures->readouts);
    text_format(out, "  checks    %zu passed, %zu failed, %zu skipped\n", checks.passed,
                checks.failed + checks.unreached, checks.skipped);
    if (agreement) {
        text_format(out, "  compared  the saved log %s: ", verdict_of(agreement));
        agreement_write_extent(out, agreement, lane->index);
        text_add(out, "\n");
    }
}
