#include "term/decoder.h"
#include "ticklab/base/memory.h"
#include "unit.h"

#include <string.h>

enum { TOKENS_MAX = 16 };

typedef struct {
    Decoder decoder;
    RealTime now;
    Token tokens[TOKENS_MAX];
    size_t count;
} Reader;

/* In pieces of `step` bytes. */
static void feed_by(Reader *reader, const char *text, size_t step) {
    const size_t length = strlen(text);
    for (size_t at = 0; at < length; at += step) {
        const uint8_t *const start = (const uint8_t *)text + at;
        ByteRange range = {start, start + (length - at < step ? length - at : step)};
        while (
            decoder_next(&reader->decoder, &range, reader->now, &reader->tokens[reader->count])) {
            assert_true(++reader->count < TOKENS_MAX);
        }
    }
}

static void feed(Reader *reader, const char *text) {
    feed_by(reader, text, strlen(text));
}

static void let_pass(Reader *reader, RealTime time, bool answer_expected) {
    reader->now += time;
    if (reader->now >= decoder_deadline(&reader->decoder, answer_expected)) {
        reader->count += decoder_expire(&reader->decoder, &reader->tokens[reader->count]);
    }
}

static void assert_key(const Reader *reader, size_t index, uint32_t key) {
    assert_true(index < reader->count);
    assert_int_equal(reader->tokens[index].kind, TOKEN_EVENT);
    assert_int_equal(reader->tokens[index].event.kind, INPUT_KEY);
    assert_int_equal(reader->tokens[index].event.key, key);
}

static void assert_only_key(const Reader *reader, uint32_t key) {
    assert_int_equal(reader->count, 1);
    assert_key(reader, 0, key);
}

TEST(keys_read_alike_from_every_terminal_however_they_are_split) {
    static const struct {
        uint32_t key;
        const char *spellings[8];
    } keys[] = {
        {'[', {"[", "\033[91u", "\033[91;1:2;91u", "\033[56;129;91u"}},
        {'A', {"A", "\033[97:65;2u", "\033[97;65;65u"}},
        {0xe9, {"\xc3\xa9"}},
        {0x65e5, {"\xe6\x97\xa5"}},
        {0x1f600, {"\xf0\x9f\x98\x80"}},
        {INPUT_KEY_TAB, {"\t", "\033[9u", "\033[105;5u"}},
        {0x15, {"\025", "\033[117;5u"}}, /* Ctrl-U */
        {INPUT_KEY_ESCAPE, {"\033[27u", "\033[27;129u", "\033[91;5u"}},
        {INPUT_KEY_ENTER, {"\r", "\n", "\033OM", "\033[13u", "\033[57414u"}},
        {INPUT_KEY_BACKSPACE, {"\x7f", "\b", "\033[127;1:2u"}},
        {INPUT_KEY_UP, {"\033[A", "\033OA", "\033[1;5A"}},
        {INPUT_KEY_DOWN, {"\033[B", "\033OB"}},
        {INPUT_KEY_RIGHT, {"\033[C", "\033OC", "\033[1;1:2C", "\033[57418u"}},
        {INPUT_KEY_LEFT, {"\033[D", "\033OD"}},
        {INPUT_KEY_SHIFT_UP, {"\033[1;2A", "\033[a", "\033O2A", "\033[2A"}},
        {INPUT_KEY_SHIFT_LEFT, {"\033[1;2D", "\033[d", "\033[1;130D"}},
        {INPUT_KEY_HOME, {"\033[H", "\033OH", "\033[1~", "\033[7~"}},
        {INPUT_KEY_END, {"\033[F", "\033OF", "\033[4~", "\033[8~"}},
        {INPUT_KEY_PAGE_UP, {"\033[5~"}},
        {INPUT_KEY_PAGE_DOWN, {"\033[6~", "\033[6;2~"}},
        {INPUT_KEY_DELETE, {"\033[3~"}},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (const char *const *text = keys[i].spellings; *text; text++) {
            for (size_t step = 1; step <= strlen(*text); step++) {
                Reader reader = {0};
                feed_by(&reader, *text, step);
                assert_only_key(&reader, keys[i].key);
            }
        }
    }
}

TEST(a_release_names_its_key_whatever_modifiers_are_down) {
    Reader reader = {0};
    feed(&reader, "\033[1;1:3C\033[1;2:3C\033[57418;129:3u\033[106:74;6:3u");
    assert_int_equal(reader.count, 4);
    for (size_t i = 0; i < reader.count; i++) {
        assert_int_equal(reader.tokens[i].event.kind, INPUT_KEY_RELEASE);
        assert_int_equal(reader.tokens[i].event.key, i < 3 ? INPUT_KEY_RIGHT : 'j');
    }
}

TEST(control_keys_work_in_the_kitty_protocol_with_locks_and_in_any_layout) {
    static const TokenKind wanted[] = {TOKEN_SIGNAL, TOKEN_SIGNAL, TOKEN_SUSPEND, TOKEN_REDRAW};
    Reader reader = {0};
    feed(&reader, "\033[99;197u\033[1089::99;5u\033[122;5u\033[108;5u");
    assert_int_equal(reader.count, COUNT_OF(wanted));
    for (size_t i = 0; i < reader.count; i++) {
        assert_int_equal(reader.tokens[i].kind, wanted[i]);
    }
}

TEST(what_is_unknown_gives_nothing_and_leaves_the_next_key_alone) {
    static const char *const sequences[] = {
        "\033[15~",
        "\033OP",
        "\033[[A",
        "\033[3$",
        "\033[I",
        "\033(B",
        "\033[?1;2c",
        "\033[1;2c",
        "\033[>0;276;0c",
        "\033[?2004;1$y",
        "\033[8;24;80;1t",
        "\033[97;3u",
        "\033[57441;2u",
        "\033[13;1:3u",
        "\033[97:1:2:3u",
        "\033[99999999999999999999~",
        "\033]10;rgb:0000/0000/0000\a",
        "\033]10;rgb:0000/0000/0000\033\\",
        "\033P>|tmux 3.3a\033\\",
        "\033[<35;5;5M",
        "\033[<66;5;5M",
        "\033[<128;5;5M",
        "\033[<0;0;0M",
        "\xff\xbf\xc0\xaf",
        "\xed\xa0\x80",
        "\xe2\x80",
        "\xc2\x9b",
        "\x01\x11\x13",
    };
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        Reader reader = {0};
        feed(&reader, sequences[i]);
        feed(&reader, "z");
        assert_only_key(&reader, 'z');
    }
}

TEST(the_mouse_reads_alike_in_both_encodings) {
    static const struct {
        const char *sgr, *legacy;
        InputKind kind;
        MouseButton button;
    } reports[] = {
        {"\033[<0;10;200M", "\033[M *\xe8", INPUT_MOUSE_PRESS, MOUSE_LEFT},
        {"\033[<18;10;200M", "\033[M2*\xe8", INPUT_MOUSE_PRESS, MOUSE_RIGHT},
        {"\033[<34;10;200M", "\033[MB*\xe8", INPUT_MOUSE_DRAG, MOUSE_RIGHT},
        {"\033[<2;10;200m", "\033[M#*\xe8", INPUT_MOUSE_RELEASE, MOUSE_RIGHT},
        {"\033[<64;10;200M", "\033[M`*\xe8", INPUT_WHEEL_UP, MOUSE_LEFT},
        {"\033[<65;10;200M", "\033[Ma*\xe8", INPUT_WHEEL_DOWN, MOUSE_LEFT},
    };
    for (int legacy = 0; legacy < 2; legacy++) {
        Reader reader = {0};
        for (size_t i = 0; i < COUNT_OF(reports); i++) {
            feed_by(&reader, legacy ? reports[i].legacy : reports[i].sgr, 1);
            assert_int_equal(reader.count, i + 1);
            const InputEvent event = reader.tokens[i].event;
            assert_int_equal(event.kind, reports[i].kind);
            assert_int_equal(event.button, reports[i].button);
            assert_int_equal(event.col, 9);
            assert_int_equal(event.row, 199);
        }
    }
}

TEST(the_background_is_dark_or_light_however_slowly_it_comes) {
    static const struct {
        const char *rest;
        TokenKind kind;
    } cases[] = {{"]11;rgb:0000/0000/0000\a", TOKEN_DARK},
                 {"]11;rgb:ffff/ffff/dddd\033\\", TOKEN_LIGHT},
                 {"]11;rgb:00/2B/FF\033\\", TOKEN_DARK},
                 {"]11;rgba:FDFD/f6f6/e3e3/ffff\a", TOKEN_LIGHT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reader reader = {0};
        feed(&reader, "\033");
        let_pass(&reader, SECOND, true);
        feed_by(&reader, cases[i].rest, 1);
        feed(&reader, "q");
        assert_int_equal(reader.tokens[0].kind, cases[i].kind);
        assert_key(&reader, 1, 'q');
    }
}

TEST(a_lone_escape_is_a_key_after_a_moment) {
    Reader reader = {0};
    feed(&reader, "\033");
    let_pass(&reader, 10 * MILLISECOND, false);
    assert_int_equal(reader.count, 0);
    let_pass(&reader, 90 * MILLISECOND, false);
    assert_only_key(&reader, INPUT_KEY_ESCAPE);
    feed(&reader, "[");
    assert_key(&reader, 1, '[');
}

TEST(an_escape_and_a_key_that_come_together_are_both_kept) {
    Reader reader = {0};
    feed(&reader, "\033m");
    assert_int_equal(reader.count, 2);
    assert_key(&reader, 0, INPUT_KEY_ESCAPE);
    assert_key(&reader, 1, 'm');
}

TEST(an_escape_that_may_start_an_answer_is_settled_by_what_follows) {
    Reader reader = {0};
    feed(&reader, "\033\033[0n\033");
    let_pass(&reader, 3 * SECOND, true);
    feed(&reader, "[3;");
    let_pass(&reader, 3 * SECOND, true);
    feed(&reader, "1R\033");
    let_pass(&reader, 200 * MILLISECOND, true);
    feed(&reader, "q");
    assert_int_equal(reader.count, 5);
    assert_key(&reader, 0, INPUT_KEY_ESCAPE);
    assert_int_equal(reader.tokens[1].kind, TOKEN_STATUS);
    assert_int_equal(reader.tokens[2].kind, TOKEN_POSITION);
    assert_key(&reader, 3, INPUT_KEY_ESCAPE);
    assert_key(&reader, 4, 'q');
}

TEST(pasted_text_is_not_keys_but_answers_inside_it_count) {
    Reader reader = {0};
    feed_by(&reader, "\033[200~quit\r\x1a\033[A\033[0n\xc3\xa9\033\033[201~z", 3);
    assert_int_equal(reader.count, 2);
    assert_int_equal(reader.tokens[0].kind, TOKEN_STATUS);
    assert_key(&reader, 1, 'z');
}

TEST(nothing_unfinished_locks_the_keyboard) {
    static const char *const starts[] = {"\033[200~abc", "\033]0;", "\033[1;", "\033[M ", "\033O"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        Reader reader = {0};
        feed(&reader, starts[i]);
        let_pass(&reader, 3 * SECOND, false);
        feed(&reader, "q");
        assert_only_key(&reader, 'q');
    }
}

TEST(control_z_and_control_l_are_the_terminals_own) {
    Reader reader = {0};
    feed(&reader, "\x1a\f");
    assert_int_equal(reader.count, 2);
    assert_int_equal(reader.tokens[0].kind, TOKEN_SUSPEND);
    assert_int_equal(reader.tokens[1].kind, TOKEN_REDRAW);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_read_alike_from_every_terminal_however_they_are_split),
        cmocka_unit_test(a_release_names_its_key_whatever_modifiers_are_down),
        cmocka_unit_test(control_keys_work_in_the_kitty_protocol_with_locks_and_in_any_layout),
        cmocka_unit_test(what_is_unknown_gives_nothing_and_leaves_the_next_key_alone),
        cmocka_unit_test(the_mouse_reads_alike_in_both_encodings),
        cmocka_unit_test(the_background_is_dark_or_light_however_slowly_it_comes),
        cmocka_unit_test(a_lone_escape_is_a_key_after_a_moment),
        cmocka_unit_test(an_escape_and_a_key_that_come_together_are_both_kept),
        cmocka_unit_test(an_escape_that_may_start_an_answer_is_settled_by_what_follows),
        cmocka_unit_test(pasted_text_is_not_keys_but_answers_inside_it_count),
        cmocka_unit_test(nothing_unfinished_locks_the_keyboard),
        cmocka_unit_test(control_z_and_control_l_are_the_terminals_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
