#include "scene_fixture.h"
#include "ticklab/scene/capture.h"

/* The frames in milliseconds with spaces between, or "" if the file is refused. */
static const char *frames_in(const char *text, const char *chain) {
    static Text found;
    Arena arena = {0};
    Pattern frames = {0};
    capture_parse(&(Source){"c.csv", text, strlen(text), NULL}, chain, &arena, &frames,
                  fresh_diagnostics());
    text_clear(&found);
    for (size_t i = 0; i < frames.count; i++) {
        text_format(&found, "%s%.9g", i > 0 ? " " : "",
                    span_seconds(frames.items[i].length) * 1000);
    }
    arena_free(&arena);
    return text_string(&found);
}

TEST(the_same_frames_read_alike_in_every_form) {
    static const char *const forms[] = {
        "16.5\n1250\n",
        "# from a game\r\n\r\n 16,5 \r\n1.25 s",
        "ms\n16.5,,\n1250,,\n",
        "os,cpu\nLinux,\"a, b\"\nfps,frametime,load\n60.6,16.5,1\n0.8,1250,1\n",
        "os,cpu\nLinux,a\nfps,frametime\n60.6,16500\n0.8,1250000\n",
        "FrameTime,msBetweenPresents\n1,16.5\n2,1250\n",
        "\xef\xbb\xbf\"Note\";\"FrameTime\"\n\"a;b\";\"16,5\"\n;;\n\"two\nlines\";\"1.250,0\"\n",
        "sep=;\nRun 3;;\n\nMsBetweenPresents;Note\n16,5;a\n1.250;b\n",
        "Frame Time (ms),n\n\"16.5\",1\n\"1,250\",2\n",
        ("n,frametime\n1,\"16,5\"\nn,frametime\n2,1\xc2\xa0"
         "250\n"),
        "n\tFRAMETIME [us]\n\t16500\n2\t1'250'000\n",
        "n,frametime\n\xc2\xa0# a comment\n1,\xc2\xa0\"16,5\"\n2,1250\n",
        "16.5;\xc2\xa0\n1250;;\n",
        "frametime|n\n=\"16.5\"|1\n1.25E+03|2\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *const frames = frames_in(forms[i], NULL);
        assert_string_equal(messages(), "");
        assert_string_equal(frames, "16.5 1250");
    }
}

TEST(three_decimals_are_no_thousands_without_a_sign_of_it) {
    assert_string_equal(frames_in("16.667\n33.333\n", NULL), "16.667 33.333");
    assert_string_equal(frames_in("n;frametime\n1;16,667\n", NULL), "16.667");
}

static const char CHAINS[] = "Application,ProcessID,SwapChainAddress,FrameTime\n"
                             "shell.exe,7,0x000A,1\ngame.exe,8,0x000B,2\ngame.exe,8,0x000C,3\n"
                             "game.exe,8,0x000B,4\nshell.exe,7,0x000A,5\ngame.exe,8,0x000B,6\n";

TEST(the_swap_chain_with_the_most_frames_is_taken_and_named) {
    assert_string_equal(frames_in(CHAINS, NULL), "2 4 6");
    assert_said("game.exe 8 0x000B (3)");
    assert_said("shell.exe 7 0x000A (2), game.exe 8 0x000C (1)");
}

TEST(a_swap_chain_is_chosen_by_application_process_or_address) {
    static const char *const asked[] = {"SHELL.EXE", "shell", "7", "0xa", "shell.exe 7 0x000A"};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        assert_string_equal(frames_in(CHAINS, asked[i]), "1 5");
        assert_string_equal(messages(), "");
    }
    assert_string_equal(frames_in(CHAINS, "editor"), "");
    assert_said("no swap chain matches 'editor'; there are shell.exe");
    assert_string_equal(frames_in("5\n", "game"), "");
    assert_said("the file names none");
}

TEST(rows_without_a_time_are_left_out_with_a_warning) {
    assert_string_equal(frames_in("frametime,n\n0,1\nNA,2\n,3\n8,4\n1", NULL), "8");
    assert_said("rows without a frame time are left out: 4");
}

TEST(time_stamps_give_the_frames_between_them) {
    static const char *const named[] = {
        "Frame, Time (ms)\r\n    1,     0.000\r\n    2,    16.500\r\n    3,    50.000\r\n",
        "Frame\tTime (ms)\n1\t0\n2\t16,5\n3\t50\n",
        "Time (s)\n12\n12.0165\n12.05\n",
    };
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        assert_string_equal(frames_in(named[i], NULL), "16.5 33.5");
        assert_string_equal(messages(), "");
    }
    static const char *const guessed[][2] = {
        {"5000\n5016.5\n5050\n", "in milliseconds"},
        {"ms\n5000\n5016.5\n5016.5\n5050\n", "in milliseconds"},
        {"1798210000.25\n1798210000.2665\n1798210000.3\n", "in seconds"},
        {"timestamp\n0\n16500\n50000\n", "in microseconds"},
        {"1798210000000000000\n1798210000016500000\n1798210000050000000\n", "in nanoseconds"},
    };
    for (size_t i = 0; i < COUNT_OF(guessed); i++) {
        assert_string_equal(frames_in(guessed[i][0], NULL), "16.5 33.5");
        assert_said(guessed[i][1]);
    }
}

TEST(lengths_that_happen_to_rise_stay_lengths) {
    assert_string_equal(frames_in("10\n20\n30\n40\n", NULL), "10 20 30 40");
    assert_string_equal(frames_in("16\n33\n250\n1000\n", NULL), "16 33 250 1000");
    assert_string_equal(frames_in("300\n300\n300\n301\n", NULL), "300 300 300 301");
    assert_string_equal(frames_in("Frame Time (ms)\n500\n510\n520\n", NULL), "500 510 520");
}

TEST(unreals_rows_may_grow_and_its_last_two_are_no_frames) {
    assert_string_equal(frames_in("EVENTS,FrameTime,A\n,16.5,5\nLoad/Map,33,5,0.2\n"
                                  "EVENTS,FrameTime,A,B\n[HasHeaderRowAtEnd],1,[platform],Linux,"
                                  "[commandline],\" -a,b\"\n",
                                  NULL),
                        "16.5 33");
    assert_string_equal(messages(), "");
}

TEST(a_file_that_is_not_one_row_a_frame_gets_a_warning) {
    static const char *const cases[][3] = {
        {"fps,frametime,elapsed\n250,4,100000000\n250,4,200000000\n250,4,300000000\n", "4 4 4",
         "96% of the frames are missing, and their hitches with them; capture again with "
         "MangoHud's log_interval=0"},
        {"00, 24-12-2026 23:59:58, Hardware monitoring log v1.6\n"
         "02, 24-12-2026 23:59:58, Framerate ,Frametime\n"
         "03, 24-12-2026 23:59:58, Framerate ,7 ,0.000 ,200.000\n"
         "80, 24-12-2026 23:59:59, 60.0 ,17\n80, 25-12-2026 00:00:00, 60.0 ,18\n"
         "80, 25-12-2026 00:00:01, 60.0 ,19\n",
         "17 18 19", "MSI Afterburner"},
        {"MsBetweenPresents,Frame Gen Multiplier\n1,2\n19,2\n", "1 19", "generated frames"},
        {"FrameType,FrameTime\nApplication,8\nAMD AFMF,8\n", "8 8", "generated frames"},
        {"fps,frametime,elapsed\n250,4,4000000\n250,4,8000000\n", "4 4", ""},
        {"at,frametime\n12:00:00,16\n12:00:01,16\n", "16 16", ""},
        {"MsBetweenPresents,Frame Gen Multiplier\n1,1\n19,NA\n", "1 19", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(frames_in(cases[i][0], NULL), cases[i][1]);
        assert_int_equal(last_diagnostics.warnings, *cases[i][2] != '\0');
        assert_said(cases[i][2]);
    }
}

TEST(a_bad_capture_names_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "c.csv: there are no frame times"},
        {"frametime\n", "there are no frame times"},
        {"\xef\xbb\xbf {\"Runs\":[{\"MsBetweenPresents\":[16]}]}", "JSON, such as CapFrameX's"},
        {"1% Min FPS,Average FPS,Average Frame Time\n50,60,16.7\n", "MangoHud's summary"},
        {"frame,time\n1,16\n2,15\n", "c.csv:3: the time goes back here"},
        {"time\n5\n", "two different time stamps"},
        {"fps\n60\n", "there is no column of frame times"},
        {"time,load\n1,2\n", "there is no column of frame times"},
        {"16\nslow\n", "c.csv:2: 'slow' is not a number of milliseconds"},
        {"frametime\n16\n-3\n", "c.csv:3: frametime: '-3' is not a length of time"},
        {"frametime\n16/07/2026\n", "is not a number"},
        {"frametime\n1.2.3\n", "is not a number"},
        {"n,frametime\n1,16,5\n", "c.csv:2: the row has 3 cells but the header has 2; a decimal"},
        {"n,frametime\n\"1,16\n2,17\n", "c.csv:2: a quote in this row is never closed"},
        {"frametime,FrameTime\n1,2\n", "two columns are named"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(frames_in(cases[i][0], NULL), "");
        assert_int_equal(last_diagnostics.errors, 1);
        assert_said(cases[i][1]);
    }
    Pattern frames = {0};
    assert_false(capture_parse(&(Source){"c.xlsx", "PK\3\4\0\0\xff\xff", 8, NULL}, NULL, NULL,
                               &frames, fresh_diagnostics()));
    assert_said("c.xlsx: this is a binary file");
}

TEST(lengths_of_no_game_get_a_warning_that_holds_in_any_unit) {
    assert_string_equal(frames_in("16000\n15000\n", NULL), "16000 15000");
    assert_said("longer than a second; if the times are in microseconds");
    assert_string_equal(frames_in("FrameTime (us)\n16\n15\n", NULL), "0.016 0.015");
    assert_said("shorter than 0.1 ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_frames_read_alike_in_every_form),
        cmocka_unit_test(three_decimals_are_no_thousands_without_a_sign_of_it),
        cmocka_unit_test(the_swap_chain_with_the_most_frames_is_taken_and_named),
        cmocka_unit_test(a_swap_chain_is_chosen_by_application_process_or_address),
        cmocka_unit_test(rows_without_a_time_are_left_out_with_a_warning),
        cmocka_unit_test(time_stamps_give_the_frames_between_them),
        cmocka_unit_test(lengths_that_happen_to_rise_stay_lengths),
        cmocka_unit_test(unreals_rows_may_grow_and_its_last_two_are_no_frames),
        cmocka_unit_test(a_file_that_is_not_one_row_a_frame_gets_a_warning),
        cmocka_unit_test(a_bad_capture_names_its_line_and_cause),
        cmocka_unit_test(lengths_of_no_game_get_a_warning_that_holds_in_any_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
