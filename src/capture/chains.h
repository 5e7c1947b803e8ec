/* A swap chain is the series of pictures that one window presents. PresentMon mixes the rows of
 * all that are open, and Android prints a table for each. Any other capture is a single one. */
#ifndef CAPTURE_CHAINS_H
#define CAPTURE_CHAINS_H

#include "gaps.h"

typedef struct {
    Span time;        /* 0 if the row has none */
    RealTime game_ns; /* from the format's `game_column` */
    uint32_t line;
    bool has_time;
    bool is_generated; /* a driver made the picture, and the game's loop did not run for it */
} Row;

typedef ARRAY_OF(Row) Rows;

typedef struct {
    const char *label; /* such as "game.exe 1564 0x2408E0B7CA0" */
    bool is_asked_for, is_compositor;
    Rows rows;
    bool has_generated;
    uint32_t multiplied_line; /* of the first row that says frames are generated, but not which */
    Gaps gaps;
} SwapChain;

enum { APPLICATION, PROCESS, ADDRESS, CHAIN_PARTS };

typedef struct {
    const char *asked;
    int columns[CHAIN_PARTS];
    Gaps no_gaps;  /* what each chain starts with */
    Names *labels; /* a label's stem is its chain's index plus one */
    Text label;
    ARRAY_OF(SwapChain) list;
} Chains;

/* `asked` may be NULL. */
Chains chains_start(Csv *csv, const Format *format, const char *asked);
void chains_free(Chains *chains);
/* The chain of the present row. `table` counts Android's tables from 1, and is otherwise 0. */
SwapChain *chains_find(Chains *chains, const Csv *csv, size_t table);
/* The game's. Reports and returns NULL if that is not plain. */
const SwapChain *chains_choose(const Chains *chains, const Format *format, Place place,
                               Diagnostics *diagnostics);

#endif
