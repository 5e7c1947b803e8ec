/* The lines of text that lie over the picture for a while. */
#include "state.h"

#define MESSAGE_SHOWN_FOR (4 * SECOND)

void ui_say(Ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&ui->message);
    text_vformat(&ui->message, format, arguments);
    va_end(arguments);
    ui->message_ends = ui->clock + MESSAGE_SHOWN_FOR;
}

void ui_say_until_mended(Ui *ui, const char *text) {
    ui_say(ui, "%s", text);
    ui->message_ends = END_OF_TIME;
}

void ui_say_nothing(Ui *ui) {
    text_clear(&ui->message);
}
