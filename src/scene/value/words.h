/* The words that the readers and the writer share. */
#ifndef SCENE_VALUE_WORDS_H
#define SCENE_VALUE_WORDS_H

#include "ticklab/scene/value.h"

extern const Word SHAPE_WORDS[], LINK_WORDS[], TYPE_WORDS[], COLOR_WORDS[], LAYOUT_WORDS[],
    INSTRUMENT_WORDS[], COMMAND_WORDS[], SUMMARY_WORDS[], ARROW_WORDS[], CALLBACK_WORDS[];

/* What a statement means where it says nothing. */
#define DEFAULT_WITHIN 1e-9
#define DEFAULT_BLAST ((Blast){.radius = 5, .speed = 20})
enum { DEFAULT_DECIMALS = 2 };

#endif
