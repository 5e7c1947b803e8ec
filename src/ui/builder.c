/* The scene as a construction: its editor, and the way back to its start. */
#include "state.h"

#define EDITOR_BYTES ((size_t)64 << 20)
#define KIOSK_EDITOR_BYTES ((size_t)1 << 20)

void builder_free(Builder *builder) {
    editor_destroy(builder->editor);
    free(builder->carried.items);
    text_free(&builder->panel.title);
    text_free(&builder->panel.typed);
}

void builder_attach(Ui *ui) {
    builder_free(&ui->builder);
    const size_t bytes = ui->options.kiosk ? KIOSK_EDITOR_BYTES : EDITOR_BYTES;
    ui->builder = (Builder){.editor = editor_create(ui->sim->scene, bytes),
                            .usual_gravity = world_def_default().gravity};
}

const Editor *ui_editor(const Ui *ui) {
    return ui->builder.editor;
}

bool builder_is_at_start(const Ui *ui) {
    bool is_at_start = ui->builder.is_on;
    for (int i = 0; i < ui->sim->lane_count; i++) {
        const Lane *const lane = &ui->sim->lanes[i];
        is_at_start = is_at_start && lane->state.tick == 0 && (lane->loop.paused || ui->view.held);
    }
    return is_at_start;
}

bool builder_has_unsaved_work(const Ui *ui) {
    const Builder *const builder = &ui->builder;
    return builder->carried.count > builder->saved_carried ||
           editor_version(builder->editor) != builder->saved_version;
}

void builder_note_saved(Builder *builder, bool has_the_start) {
    builder->saved_version =
        has_the_start ? editor_version(builder->editor) : builder->saved_version;
    builder->saved_carried = builder->carried.count;
}

static void show_start(Ui *ui) {
    const BodyRef selected = lane_selected_ref(focused_lane(ui));
    const bool was_chosen = lane_has_selected(focused_lane(ui), selected.name);
    ui->builder.shown_version = editor_version(ui->builder.editor);
    sim_stop_at_start(ui->sim, ui->builder.shown_version != 0);
    control_follow_move(ui, ACTION_RESTART);
    if (was_chosen && lane_find_body(focused_lane(ui), selected)) {
        control_select(ui, selected);
    }
}

void builder_return(Ui *ui) {
    ui->builder.is_on = true;
    carry_to_start(ui);
    ui->builder.saved_carried = 0;
    show_start(ui);
}

void builder_remove(Ui *ui, BodyRef body) {
    const size_t lines = scene_lines_naming(ui->sim->scene, body.name);
    edit_apply(ui->builder.editor, &(Command){.kind = COMMAND_REMOVE, .body = body});
    if (lines > 0) {
        ui_say(ui, "%zu of the scene's rules, actions and checks go with it; u brings all back.",
               lines);
    }
}

void builder_refresh(Ui *ui) {
    if (ui->builder.shown_version != editor_version(ui->builder.editor)) {
        show_start(ui);
    }
}

void builder_end_edit(Ui *ui) {
    editor_end(ui->builder.editor);
    builder_refresh(ui);
}
