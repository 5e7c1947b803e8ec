#include "recorded.h"

#include <inttypes.h>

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
    const Tape *const tape = &writer->scene->lanes[lane].tape;
    int64_t ticks = 0;
    for (size_t i = 0; i < tape->count; i++) {
        const TapeItem *const item = &tape->items[i];
        const int64_t begun = item->tick + (item->kind == TAPE_TICK_VALUE);
        add_ticks(writer, lane, begun - ticks);
        ticks = begun;
        begin_item(writer, "tape ", lane);
        text_add(&writer->line, item->kind == TAPE_FRAME ? "f" : "");
        text_add(&writer->line, number_exact(item->value).text);
    }
    add_ticks(writer, lane, tape->ticks - 1 - ticks);
    end_list(writer, lane);
}

static void write_answers(Writer *writer, int lane) {
    const Answers *const answers = &writer->scene->lanes[lane].answers;
    for (size_t i = 0; i < answers->count; i++) {
        begin_item(writer, "answers ", lane);
        text_format(&writer->line, "%" PRId64 ":%s", answers->items[i].steps,
                    number_exact(answers->items[i].alpha).text);
    }
    end_list(writer, lane);
}

void write_recorded(Writer *writer) {
    for (int lane = 0; lane < writer->scene->lane_count; lane++) {
        write_tape(writer, lane);
        write_answers(writer, lane);
    }
}
