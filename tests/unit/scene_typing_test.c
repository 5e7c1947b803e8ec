/* Files as people type and save them. */
#include "scene_fixture.h"
#include "ticklab/text/decimal.h"

#define MINUS "\xe2\x88\x92"
#define EN_DASH "\xe2\x80\x93"
#define NO_BREAK "\xc2\xa0"
#define ZERO_WIDTH "\xe2\x80\x8b"
#define OPEN "\xe2\x80\x9c"
#define CLOSE "\xe2\x80\x9d"
#define TIMES "\xc3\x97"

static void assert_read_alike(const char *bytes, size_t length, const char *clean) {
    char *const wanted = written(parse(clean));
    if (!parse_bytes(bytes, length, NULL)) {
        fail_msg("%s", messages());
    }
    char *const found = written(last_scene);
    assert_string_equal(found, wanted);
    assert_string_equal(messages(), "");
    free(wanted);
    free(found);
}

TEST(spellings_read_alike) {
    static const char *const pairs[][2] = {
        {"box a\r\nbox b\rbox c\n\n\x1a", "box a\nbox b\nbox c"},
        {"\xef\xbb\xbf\tbox\ta  # why", "box a"},
        {"BOX Color=RED TYPE=Static\nLOOP JITTER=2MS",
         "box color=red type=static\nloop jitter=2ms"},
        {"box pos = 1 , 2 vel =3, 4 mass= 5", "box pos=1,2 vel=3,4 mass=5"},
        {"box pos=( 1, 2 ) vel=[3,4], mass=5;", "box pos=1,2 vel=3,4 mass=5"},
        {"box pos=+.5,1. mass=2E1 angle=-0", "box pos=0.5,1 mass=20"},
        {"box \"a\" colour=\"gray\" pos=\"1,2\"", "box a color=grey pos=1,2"},
        {"circle radius=2m mass=3 kg angle=45\xc2\xb0", "circle radius=2 mass=3 angle=45"},
        {"box" NO_BREAK "pos=" MINUS "1," EN_DASH "2e" MINUS "1" ZERO_WIDTH, "box pos=-1,-0.2"},
        {"world integrator=semi" MINUS "implicit", "world integrator=semi-implicit"},
        {"loop step_cost=20 ms hz=30 Hz timescale=2x", "loop step-cost=20ms hz=30 timescale=2"},
        {"loop frames=60 x 120, 250 ms hz=60000 / 1001", "loop frames=60x120,250ms hz=60000/1001"},
        {"frames 60fps" TIMES "2, 1 s", "frames 60x2,1s"},
        {"box grid=2 " TIMES " 3 stagger=yes", "box grid=2x3 stagger"},
        {"polygon points=0,0; 3,0; 0,3", "polygon points=0,0,3,0,0,3"},
        {"box a\nrod a=a @ (1, 0) b=(2, 3)", "box a\nrod a=a@1,0 b=2,3"},
        {"at 2 s up\nat REAL: 1 s hz_up\nat 5 ticks tick",
         "at 2s up\nat real:1s hz-up\nat 5t tick"},
        {"box a\nexpect 1s max (a.y) == 2 m", "box a\nexpect 1s max(a.y)=2"},
        {"box a\nreadout r \" max(a.y)\"", "box a\nreadout r max(a.y)"},
        {"var a\nreadout r \"a + 1\"", "var a\nreadout r (a + 1)"},
        {"var a\nreadout r \"(a)+1>2# why\"", "var a\nreadout r ((a)+1>2)"},
        {"var a\nview plot=\"a * 2 == 1\"", "var a\nview plot=(a * 2 == 1)"},
        {"var x\nexpect 2s x < 1", "var x\nexpect 2s x<1"},
        {"title " OPEN "Newton's " EN_DASH " #1" CLOSE, "title \"Newton's " EN_DASH " #1\""},
        {"title 'Newton's cradle' # 'why'", "title \"Newton's cradle\""},
        {"title \"mixed" CLOSE, "title \"mixed\""},
        {"```\nlane \"a b\"\nat 1s up lane=\"A" NO_BREAK "B\"\n```",
         "lane \"a b\"\nat 1s up lane=\"a b\""},
        {"box \xc3\xa7\xc3\xbc\nat 1s pin C\xcc\xa7u\xcc\x88",
         "box \xc3\xa7\xc3\xbc\nat 1s pin \xc3\xa7\xc3\xbc"},
        {"title =   \"a " OPEN "b" CLOSE " c\"", "title \"a " OPEN "b" CLOSE " c\""},
        {"title \x93"
         "caf\xe9 \x80\x94\nbox pos=\x96"
         "1,\xa0"
         "2",
         "title \"caf\xc3\xa9 \xe2\x82\xac\"\nbox pos=-1,2"},
        {"box \xd0\x9c\xc3\xa9\nat 1s pin \xd0\xbc\xc3\x89",
         "box \xd0\x9c\xc3\xa9\nat 1s pin \xd0\x9c\xc3\xa9"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_read_alike(pairs[i][0], strlen(pairs[i][0]), pairs[i][1]);
    }
}

static void add_unit(Text *out, uint32_t unit, bool big_endian) {
    const char bytes[] = {(char)(unit >> (big_endian ? 8 : 0)),
                          (char)(unit >> (big_endian ? 0 : 8))};
    text_add_bytes(out, bytes, 2);
}

static void add_utf16(Text *out, const char *text, bool big_endian) {
    while (*text) {
        uint32_t code = utf8_next(&text);
        if (code > 0xffff) {
            add_unit(out, 0xd800 + ((code - 0x10000) >> 10), big_endian);
            code = 0xdc00 + (code & 0x3ff);
        }
        add_unit(out, code, big_endian);
    }
}

TEST(utf16_reads_alike_with_and_without_its_mark) {
    static const char clean[] = "title \"caf\xc3\xa9 \xf0\x9f\x8e\xb1\"\r\ncircle ball pos=1,2\r\n";
    for (int form = 0; form < 4; form++) {
        Text bytes = {0};
        add_utf16(&bytes, form & 1 ? "\xef\xbb\xbf" : "", form & 2);
        for (int i = 0; i < 1000; i++) {
            add_utf16(&bytes, "# \xf0\x9f\x8e\xb1 far more than one chunk\n", form & 2);
        }
        add_utf16(&bytes, clean, form & 2);
        assert_read_alike(bytes.bytes, bytes.length, clean);
        text_free(&bytes);
    }
}

TEST(a_byte_that_is_no_character_spoils_only_itself) {
    assert_read_alike("# \x81\xe9\nbox a", strlen("# ..\nbox a"), "box a");
    assert_read_alike("#\0\0\xd8\n\0b\0o\0x\0", 12, "box");
}

TEST(another_encoding_is_refused_with_those_that_are_read) {
    assert_null(parse_bytes("\xff\xfe\0\0b\0\0\0o\0\0\0x\0\0\0", 16, NULL));
    assert_said("UTF-8, UTF-16 or Windows-1252");
}

TEST(a_zero_before_an_x_is_no_hexadecimal_number) {
    Decimal number;
    const char *text = "0x12";
    assert_true(decimal_scan(&text, &number));
    assert_near(number.value, 0, 0);
    assert_string_equal(text, "x12");
}

TEST(lines_are_counted_alike_under_every_ending) {
    static const char text[] = "box\r\n\r\nbox\rbox\n\nbox mass=0";
    assert_null(parse_bytes(text, strlen(text), NULL));
    assert_said("t.scene:6:10:");
}

TEST(utf16_that_is_cut_off_at_any_byte_reads_as_far_as_it_is_whole) {
    /* "box #", then a character that takes two units. */
    static const char whole[] = "\xff\xfe"
                                "b\0o\0x\0 \0#\0"
                                "\x3d\xd8\x00\xde";
    for (size_t length = 8; length < sizeof whole; length++) {
        char *const exact = memory_duplicate(whole, length, 1);
        const Scene *const scene = parse_bytes(exact, length, NULL);
        free(exact);
        assert_true(scene && scene->bodies.count == 1);
    }
}

TEST(utf16_without_a_mark_may_start_with_any_character) {
    /* U+3000 has a zero on the other side. */
    static const char little[] = "\x00\x30"
                                 "b\0o\0x\0\n\0";
    static const char big[] = "\x30\x00"
                              "\0b\0o\0x\0\n";
    assert_non_null(parse_bytes(little, sizeof little - 1, NULL));
    assert_non_null(parse_bytes(big, sizeof big - 1, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf16_that_is_cut_off_at_any_byte_reads_as_far_as_it_is_whole),
        cmocka_unit_test(spellings_read_alike),
        cmocka_unit_test(utf16_reads_alike_with_and_without_its_mark),
        cmocka_unit_test(a_byte_that_is_no_character_spoils_only_itself),
        cmocka_unit_test(another_encoding_is_refused_with_those_that_are_read),
        cmocka_unit_test(a_zero_before_an_x_is_no_hexadecimal_number),
        cmocka_unit_test(lines_are_counted_alike_under_every_ending),
        cmocka_unit_test(utf16_without_a_mark_may_start_with_any_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
