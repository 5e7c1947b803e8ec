/* A frame pattern, or any other setting, that reads is written so that it reads back equal. */
#include <string.h>

#include "fuzz.h"

static void try_setting(SettingId id, const char *value) {
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    SettingChanges first = {0};
    const bool good = setting_parse(&first, id, value, NO_PLACE, &arena, &diagnostics);
    require_fair_messages(&diagnostics, good);
    if (good) {
        Text text = {0};
        setting_write(&text, &first.values, id);
        SettingChanges second = {0};
        setting_parse(&second, id, text_string(&text), NO_PLACE, &arena, &diagnostics);
        require(diagnostics.text.length == 0, text_string(&diagnostics.text));
        require(settings_differing(&first.values, &second.values) == 0, "it reads back the same");
        text_free(&text);
    }
    const Pattern frames = first.values.loop.frames;
    for (size_t i = 0; i < frames.count; i++) {
        require(frames.items[i].length.ns > 0 && frames.items[i].repeat > 0, "frames take time");
    }
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const value = strndup((const char *)data, size);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        try_setting(id, value);
    }
    free(value);
    return 0;
}
