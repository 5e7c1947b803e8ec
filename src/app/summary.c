#include "summary.h"

#include "ticklab/text/json.h"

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
        text_add(out, i > 0 ? "," : "");
        json_add_quoted(out, agreement->columns[i]);
    }
    text_add(out, "],");
}

static void add_json_readouts(Text *out, const Scene *scene, const Summary *summary) {
    text_add(out, "\"readouts\":{");
    for (int i = 0; i < scene->readout_count; i++) {
        const double value = summary->readouts[i];
        text_add(out, i > 0 ? "," : "");
        json_add_quoted(out, scene->readouts[i].key);
        text_add(out, ":");
        if (isfinite(value) && readout_is_hash(&scene->readouts[i])) {
            json_add_quoted(out, summary->readout_texts[i].text);
        } else {
            text_add(out, isfinite(value) ? number_exact(value).text : "null");
        }
    }
    text_add(out, "},");
}

static void add_json_point(Text *out, const SweepPoint *point) {
    text_add(out, "\"sweep\":{");
    for (int i = 0; i < point->sweep->key_count; i++) {
        json_add_string(out, point->sweep->keys[i].name, point->values[i]);
    }
    json_end_object(out);
    text_add(out, ",");
}

static void add_json_numbers(Text *out, const Summary *summary, SummaryNumber from,
                             SummaryNumber past) {
    for (SummaryNumber number = from; number < past; number++) {
        json_add_number(out, summary_number_name(number), summary->numbers[number]);
    }
}

void summary_write_json(Text *out, const Sim *sim, int lane, const Agreement *agreement,
                        const SweepPoint *point) {
    const Summary summary = sim_summary(sim, lane);
    text_add(out, "{");
    json_add_string(out, "scene", sim->scene->file);
    json_add_string(out, "lane", sim->lanes[lane].label);
    if (point) {
        add_json_point(out, point);
    }
    add_json_numbers(out, &summary, 0, SUMMARY_PHYSICS);
    text_format(out, "\"blown_up\":%s,", summary.blown_up ? "true" : "false");
    json_add_string(out, "hash", summary.hash.text);
    add_json_numbers(out, &summary, SUMMARY_PHYSICS, SUMMARY_PASSED);
    add_json_readouts(out, sim->scene, &summary);
    add_json_comparison(out, agreement, lane);
    add_json_numbers(out, &summary, SUMMARY_PASSED, SUMMARY_NUMBER_COUNT);
    json_end_object(out);
    text_add(out, "\n");
}

static NumberText figure(double value) {
    return number_rounded(value, 3);
}

static void add_readouts(Text *out, const Scene *scene, const Summary *summary) {
    for (int i = 0; i < scene->readout_count; i++) {
        const Readout *const readout = &scene->readouts[i];
        const char *const unit = readout_unit(readout);
        text_format(out, "  readout   %s: %s%s%s", readout->label, summary->readout_texts[i].text,
                    *unit ? " " : "", unit);
        if (readout->has_truth) {
            text_format(out, " (%s %s)", readout_truth_word(readout),
                        number_rounded(readout->truth, readout->decimals).text);
        }
        text_add(out, "\n");
    }
}

void summary_write_text(Text *out, const Sim *sim, int lane, const Agreement *agreement) {
    const Summary summary = sim_summary(sim, lane);
    const double *const numbers = summary.numbers;
    text_add_printable(out, sim->scene->file);
    if (sim->lanes[lane].label[0]) {
        text_add(out, ", lane \"");
        text_add_printable(out, sim->lanes[lane].label);
        text_add(out, "\"");
    }
    text_format(out, "\n  ticks     %.0f in %.0f frames\n", numbers[SUMMARY_TICKS],
                numbers[SUMMARY_FRAMES]);
    text_format(out, "  time      %s s game, %s s real\n", figure(numbers[SUMMARY_GAME_TIME]).text,
                figure(numbers[SUMMARY_REAL_TIME]).text);
    text_format(out, "  cap hits  %.0f, %s s dropped\n", numbers[SUMMARY_CAP_HITS],
                figure(numbers[SUMMARY_DROPPED]).text);
    text_format(out, "  bodies    %.0f%s\n", numbers[SUMMARY_BODIES],
                summary.blown_up ? ", blown up" : "");
    text_format(out, "  energy    %s J at the start, %s J at the end\n",
                figure(numbers[SUMMARY_ENERGY_START]).text, figure(numbers[SUMMARY_ENERGY]).text);
    text_format(out, "  momentum  %s, %s kg m/s\n", figure(numbers[SUMMARY_MOMENTUM_X]).text,
                figure(numbers[SUMMARY_MOMENTUM_Y]).text);
    text_format(out, "  hash      %s (physics %.0f)\n", summary.hash.text,
                numbers[SUMMARY_PHYSICS]);
    add_readouts(out, sim->scene, &summary);
    text_format(out, "  checks    %.0f passed, %.0f failed, %.0f skipped\n",
                numbers[SUMMARY_PASSED], numbers[SUMMARY_FAILED], numbers[SUMMARY_SKIPPED]);
    if (agreement) {
        text_format(out, "  compared  the saved log %s: ", verdict_of(agreement));
        agreement_write_extent(out, agreement, lane);
        text_add(out, "\n");
    }
}
