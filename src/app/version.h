#ifndef APP_VERSION_H
#define APP_VERSION_H

#define TICKLAB_VERSION "1.1.0"

#endif
