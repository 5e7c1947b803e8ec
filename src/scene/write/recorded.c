#include "recorded.h"

#include <inttypes.h>

#include "scene/value/timing.h"

static void begin_item(Writer *writer, const char *keyword, int lane) {
    if (writer->line.length >= LIST_WIDTH) {
        end_line_for_lane(writer, lane);
    }
    text_add(&writer->line, writer->line.length == 0 ? keyword : ",");
}

static void end_list(Writer *writer, int lane) {
    if (writer->line.length > 0) {
        end_line_for_lane(writer, lane);
    }
}

static void add_ticks(Writer *writer, int lane, int64_t count) {
    if (count > 0) {
        begin_item(writer, "tape ", lane);
        text_format(&writer->line, count > 1 ? "t%" PRId64 : "t", count);
    }
}

static void write_tape(Writer *writer, int lane) {
    const LaneDef *const def = &writer->scene->lanes[lane];
    int64_t ticks = 0;
    for (size_t i = 0; i < def->recorded.tape.count; i++) {
        const TapeItem *const item = &def->recorded.tape.items[i];
        const int64_t begun = item->tick + (item->kind == TAPE_TICK_VALUE);
        add_ticks(writer, lane, begun - ticks);
        ticks = begun;
        begin_item(writer, "tape ", lane);
        text_add(&writer->line, item->kind == TAPE_FRAME ? "f" : "");
        text_add(&writer->line, number_exact(item->value).text);
    }
    add_ticks(writer, lane, def->taped_ticks - 1 - ticks);
    end_list(writer, lane);
}

static void write_answers(Writer *writer, int lane) {
    const Journal *const journal = &writer->scene->lanes[lane].recorded;
    int64_t tick = 0;
    for (size_t i = 0; i < journal->frames.count; i++) {
        const FrameRun *const frame = &journal->frames.items[i];
        if (frame->kind == FRAME_EXTERNAL) {
            begin_item(writer, "answers ", lane);
            text_format(&writer->line, "%" PRId64 ":%s", frame->tick - tick,
                        number_exact(frame->alpha).text);
            tick = frame->tick;
        }
    }
    end_list(writer, lane);
}

/* A line has runs that follow one another without a gap. */
static void write_steps(Writer *writer, int lane) {
    const Journal *const journal = &writer->scene->lanes[lane].recorded;
    const StepRun *before = NULL;
    const char *separator = "";
    for (size_t i = 0; i < journal->steps.count; i++) {
        const StepRun *const run = &journal->steps.items[i];
        if (!run->irregular) {
            continue;
        }
        if (before && writer->line.length < LIST_WIDTH &&
            run->tick - before->tick == before->item.repeat) {
            text_add(&writer->line, separator);
        } else {
            end_list(writer, lane);
            text_format(&writer->line, "steps %" PRId64 "t ", run->tick);
        }
        separator = write_pattern_item(&writer->line, run->item);
        before = run;
    }
    end_list(writer, lane);
}

void write_recorded(Writer *writer) {
    for (int lane = 0; lane < writer->scene->lane_count; lane++) {
        write_steps(writer, lane);
        write_tape(writer, lane);
        write_answers(writer, lane);
    }
}
