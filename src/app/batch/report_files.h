/* --reports: a folder with a file for each marked loop. */
#ifndef APP_BATCH_REPORT_FILES_H
#define APP_BATCH_REPORT_FILES_H

#include "app/report.h"

/* Creates the folder if it is missing, and returns the path of each command's report, which `arena`
 * keeps. Reports an error and returns NULL if one of them could not be written. */
const char **report_files_prepare(const Options *options, Arena *arena, Diagnostics *diagnostics);
/* A report is whole by itself, so it replaces an older one whatever becomes of the other loops. */
void report_file_write(const char *path, const char *text, Report *report);

#endif
