/* What the program says about itself, from the tables that also drive it. */
#ifndef APP_CLI_USAGE_H
#define APP_CLI_USAGE_H

#include "app/catalog.h"

void usage_write_help(Text *out);
void usage_write_version(Text *out);
void usage_write_list(Text *out, const Catalog *catalog);
void usage_write_completion(Text *out);

#endif
