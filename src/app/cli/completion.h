/* --completion: scripts with which a shell completes ticklab's command line. */
#ifndef APP_CLI_COMPLETION_H
#define APP_CLI_COMPLETION_H

#include "app/catalog.h"

/* The catalog must hold the built-in scenes and no others. */
void completion_write(Text *out, Shell shell, const Catalog *catalog);

#endif
