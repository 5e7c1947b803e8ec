/* Marks as text: one loop's report, a class's table, JSON and CSV. */
#ifndef APP_BATCH_MARK_SHEETS_H
#define APP_BATCH_MARK_SHEETS_H

#include "ticklab/grade/grade.h"

/* Each line begins with `margin`. */
void sheet_write_report(Text *out, const Marks *marks, const char *margin);
/* Its line on where the loop kept time. */
void sheet_write_range(Text *out, const Marks *marks, const char *margin);
void sheet_write_class(Text *out, const Marks *all, size_t count);
void sheet_write_json(Text *out, const Marks *marks);
void sheet_write_csv(Text *out, const Marks *all, size_t count);

#endif
