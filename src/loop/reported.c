/* Keeps a guest's reported values, and finds them by name. */
#include <strings.h>

#include "ticklab/loop/loop.h"

static ReportedValue *in_order(const GuestReport *report, size_t place) {
    return &report->values.items[report->by_name.items[place]];
}

/* The place in `by_name` at which the name is, or would go. */
static size_t place_of(const GuestReport *report, const char *name) {
    size_t low = 0;
    for (size_t past = report->by_name.count; low < past;) {
        const size_t middle = low + (past - low) / 2;
        const char *const other = in_order(report, middle)->name;
        const int order = strcasecmp(other, name);
        if ((order != 0 ? order : strcmp(other, name)) < 0) {
            low = middle + 1;
        } else {
            past = middle;
        }
    }
    return low;
}

ReportedValue *guest_report_find(const GuestReport *report, const char *name) {
    const size_t place = place_of(report, name);
    if (place < report->by_name.count && strcasecmp(in_order(report, place)->name, name) == 0) {
        return in_order(report, place);
    }
    return place > 0 && strcasecmp(in_order(report, place - 1)->name, name) == 0
               ? in_order(report, place - 1)
               : NULL;
}

void guest_report_add(GuestReport *report, ReportedValue value) {
    const size_t place = place_of(report, value.name);
    ARRAY_INSERT(report->by_name, place, report->values.count);
    ARRAY_PUSH(report->values, value);
}
