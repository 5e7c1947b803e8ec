#include "shapes.h"

#include "ticklab/base/memory.h"

enum { FIRST_BRAILLE = 0x2800, LOWER_EIGHTH = 0x2581, FULL_BLOCK = 0x2588, LEFT_EIGHTH = 0x258f };

typedef struct {
    uint8_t x, y, width, height;
} BlockPart;

typedef struct {
    uint32_t glyph;
    BlockPart parts[2];
} Block;

static const Block BLOCKS[] = {
    {0x2500, {{0, 7, 8, 1}}},
    {0x2501, {{0, 7, 8, 3}}},
    {0x2502, {{3, 0, 1, 16}}},
    {0x2514, {{3, 0, 1, 8}, {3, 7, 5, 1}}},
    {0x2524, {{3, 0, 1, 16}, {0, 7, 4, 1}}},
    {0x252c, {{0, 7, 8, 1}, {3, 7, 1, 9}}},
    {0x2580, {{0, 0, 8, 8}}},
    {0x2590, {{4, 0, 4, 16}}},
    {0x2594, {{0, 0, 8, 2}}},
    {0x2595, {{7, 0, 1, 16}}},
    {0x2596, {{0, 8, 4, 8}}},
    {0x2597, {{4, 8, 4, 8}}},
    {0x2598, {{0, 0, 4, 8}}},
    {0x2599, {{0, 0, 4, 8}, {0, 8, 8, 8}}},
    {0x259a, {{0, 0, 4, 8}, {4, 8, 4, 8}}},
    {0x259b, {{0, 0, 8, 8}, {0, 8, 4, 8}}},
    {0x259c, {{0, 0, 8, 8}, {4, 8, 4, 8}}},
    {0x259d, {{4, 0, 4, 8}}},
    {0x259e, {{4, 0, 4, 8}, {0, 8, 4, 8}}},
    {0x259f, {{4, 0, 4, 8}, {0, 8, 8, 8}}},
};

/* Its glyph is 0 if there is none. */
static Block block_for(uint32_t glyph) {
    if (glyph >= LOWER_EIGHTH && glyph <= FULL_BLOCK) {
        const uint8_t height = (uint8_t)(2 * (glyph - LOWER_EIGHTH + 1));
        return (Block){glyph, {{0, (uint8_t)(CELL_HEIGHT - height), CELL_WIDTH, height}}};
    }
    if (glyph > FULL_BLOCK && glyph <= LEFT_EIGHTH) {
        return (Block){glyph, {{0, 0, (uint8_t)(LEFT_EIGHTH - glyph + 1), CELL_HEIGHT}}};
    }
    for (size_t i = 0; i < COUNT_OF(BLOCKS) && glyph >= BLOCKS[i].glyph; i++) {
        if (BLOCKS[i].glyph == glyph) {
            return BLOCKS[i];
        }
    }
    return (Block){0};
}

bool glyph_is_block(uint32_t glyph) {
    return block_for(glyph).glyph != 0;
}

bool glyph_is_dots(uint32_t glyph) {
    return glyph >> 8 == FIRST_BRAILLE >> 8;
}

void path_add_rect(Text *path, int x, int y, int width, int height) {
    text_format(path, "M%d %dh%dv%dh%dz", x, y, width, height, -width);
}

void path_add_block(Text *path, int x, int y, uint32_t glyph) {
    const Block block = block_for(glyph);
    for (size_t i = 0; i < COUNT_OF(block.parts) && block.parts[i].width > 0; i++) {
        const BlockPart part = block.parts[i];
        path_add_rect(path, x + part.x, y + part.y, part.width, part.height);
    }
}

void path_add_dots(Text *path, int x, int y, uint32_t glyph) {
    static const struct {
        int8_t x, y;
    } dots[8] = {{2, 2}, {2, 6}, {2, 10}, {6, 2}, {6, 6}, {6, 10}, {2, 14}, {6, 14}};
    int before = -1;
    for (int bit = 0; bit < 8; bit++) {
        if (glyph >> bit & 1 && before < 0) {
            text_format(path, "M%d %dz", x + dots[bit].x, y + dots[bit].y);
        } else if (glyph >> bit & 1) {
            text_format(path, "m%d %dz", dots[bit].x - dots[before].x,
                        dots[bit].y - dots[before].y);
        }
        before = glyph >> bit & 1 ? bit : before;
    }
}
