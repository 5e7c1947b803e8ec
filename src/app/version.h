#ifndef APP_VERSION_H
#define APP_VERSION_H

#define TICKLAB_VERSION "2.0.0"

#endif
