#include "scene_fixture.h"
#include "ticklab/capture/capture.h"

/* The frames in milliseconds with spaces between, or "" if the file is refused. */
static const char *frames_as(const char *text, CaptureOptions options) {
    static Text found;
    Arena arena = {0};
    Pattern frames = {0};
    capture_parse(&(Source){"c.csv", text, strlen(text), NULL}, &options, &arena, &frames,
                  fresh_diagnostics());
    text_clear(&found);
    for (size_t i = 0; i < frames.count; i++) {
        text_format(&found, "%s%.9g", i > 0 ? " " : "",
                    span_seconds(frames.items[i].length) * 1000);
    }
    arena_free(&arena);
    return text_string(&found);
}

static const char *frames_in(const char *text) {
    return frames_as(text, (CaptureOptions){0});
}

static const char *frames_of(const char *text, const char *chain) {
    return frames_as(text, (CaptureOptions){.swap_chain = chain});
}

static void assert_refused(const char *text, const char *cause) {
    assert_string_equal(frames_in(text), "");
    assert_int_equal(last_diagnostics.errors, 1);
    assert_said(cause);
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
        ("Application,SwapChainAddress,CPUStartTime,CPUBusy,CPUWait\n"
         "g,1,0,10,6.5\ng,1,16.5,1000,250\n"),
        "fps,frametime\n60.6,0.0165\n0.8,1.25\n",
        "frametime|n\n=\"16.5\"|1\n1.25E+03|2\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *const frames = frames_in(forms[i]);
        assert_string_equal(messages(), "");
        assert_string_equal(frames, "16.5 1250");
    }
}

TEST(three_decimals_are_no_thousands_without_a_sign_of_it) {
    assert_string_equal(frames_in("16.667\n33.333\n"), "16.667 33.333");
    assert_string_equal(frames_in("n;frametime\n1;16,667\n"), "16.667");
}

static const char CHAINS[] = "Application,ProcessID,SwapChainAddress,FrameTime\n"
                             "shell.exe,7,0x000A,1\ngame.exe,8,0x000B,2\ngame.exe,8,0x000C,3\n"
                             "game.exe,8,0x000B,4\nshell.exe,7,0x000A,5\ngame.exe,8,0x000B,6\n";

/* Each of three programs has so many rows, which together last one second. */
static const char *presents(int compositor, int game, int browser) {
    static Text text;
    const char *const names[] = {"DWM.exe", "game.exe", "browser.exe"};
    const int counts[] = {compositor, game, browser};
    text_clear(&text);
    text_add(&text, "Application,SwapChainAddress,MsBetweenPresents\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (int row = 0; row < counts[i]; row++) {
            text_format(&text, "%s,%zu,%.9g\n", names[i], i, 1000.0 / counts[i]);
        }
    }
    return text.bytes;
}

TEST(the_compositor_is_taken_only_alone_or_when_asked_for) {
    assert_string_equal(frames_in(presents(500, 2, 0)), "500 500");
    assert_said("game.exe 1 (2), DWM.exe 0 (500, Windows' compositor)");
    assert_string_equal(frames_in(presents(4, 0, 0)), "250 250 250 250");
    assert_string_equal(frames_of(presents(2, 100, 0), "dwm"), "500 500");
}

TEST(a_swap_chain_is_taken_only_if_it_is_plainly_the_main_one) {
    assert_memory_equal(frames_in(presents(200, 50, 10)), "20 20 ", 6);
    assert_refused(presents(200, 50, 11), "--swap-chain");
    assert_refused(presents(0, 30, 240), "browser.exe 2 (240), game.exe 1 (30)");
    assert_refused(CHAINS, "game.exe 8 0x000B (3), shell.exe 7 0x000A (2), game.exe 8 0x000C (1)");
    assert_string_equal(frames_of(CHAINS, "game"), "");
}

TEST(a_swap_chain_is_chosen_by_application_process_or_address) {
    static const char *const asked[] = {"SHELL.EXE", "shell", "7", "0xa", "shell.exe 7 0x000A"};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        assert_string_equal(frames_of(CHAINS, asked[i]), "1 5");
        assert_string_equal(messages(), "");
    }
    assert_string_equal(frames_of(CHAINS, "editor"), "");
    assert_said("no swap chain matches 'editor'; the file has game.exe");
    assert_string_equal(frames_of("5\n", "game"), "");
    assert_said("the file names none");
}

TEST(rows_without_a_time_are_left_out_with_a_warning_if_they_are_between_frames) {
    assert_string_equal(frames_in("frametime,n\n0,1\nNA,2\n8,4\n,3\n1"), "8");
    assert_string_equal(messages(), "");
    assert_string_equal(frames_in("frametime,n\n9,1\nNA,2\n0,3\n8,4\n"), "9 8");
    assert_said("rows without a frame time are left out: 2");
}

TEST(time_stamps_give_the_frames_between_them) {
    static const char *const forms[] = {
        "Frame, Time (ms)\r\n 1, 0.000\r\n 2, 16.500\r\n 3, 50.000\r\n 4, 60\r\n 5, 80\r\n",
        "Frame\tTime (ms)\n1\t0\n2\t16,5\n3\t50\n4\t60\n5\t80\n",
        "Time (s)\n12\n12.0165\n12.05\n12.06\n12.08\n",
        "timestamp\n100\n116.5\n150\n160\n180\n",
        "Frame,Time\n0,NA\n1,0\n2,16.5\n,\n3,50\n4,60\n5,80\n6,NA\n",
        "0\n16.5\n50\n60\n80\n",
        "ms\n5000\n5016.5\n5050\n5060\n5080\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(frames_in(forms[i]), "16.5 33.5 10 20");
        assert_string_equal(messages(), "");
    }
}

TEST(an_ambiguous_file_is_refused_with_the_option_that_reads_it) {
    static const struct {
        const char *text, *advice;
        CaptureOptions options;
    } cases[] = {
        {"0.0165\n0.0335\n0.01\n", "--unit", {.unit = SECOND}},
        {"FrameTime\n16500\n33500\n10000\n", "--unit", {.unit = MICROSECOND}},
        {"100\n116.5\n150\n160\n", "--stamps", {.stamps = true}},
        {"12\n12.0165\n12.05\n12.06\n", "--unit", {.stamps = true, .unit = SECOND}},
        {"0\n0.0165\n0.05\n0.06\n", "--unit", {.unit = SECOND}},
        {"timestamp\n0\n16500\n50000\n60000\n", "--unit", {.unit = MICROSECOND}},
        {"1798210000000000000\n1798210000016500000\n1798210000050000000\n1798210000060000000\n",
         "--unit",
         {.stamps = true, .unit = 1}},
        {"time\n16.5\n33.5\n10\n", "c.csv:4: the time goes back here", {.lengths = true}},
        {"n,dt\n1,16.5\n2,33.5\n3,10\n", "--column NAME", {.column = "dt"}},
        {"Run 3\nn;Delta (s)\n1;0,0165\n2;0,0335\n3;0,01\n", "--column", {.column = "DELTA"}},
        {"time,load\n0,2\n16.5,2\n50,2\n60,2\n", "this line has: time, load", {.column = "time"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i].text, cases[i].advice);
        assert_string_equal(frames_as(cases[i].text, cases[i].options), "16.5 33.5 10");
        assert_string_equal(messages(), "");
    }
    assert_string_equal(frames_as("n,dt\n1,2\n", (CaptureOptions){.column = "t"}), "");
    assert_said("no column is named 't'; this line has: n,dt");
}

TEST(lengths_may_rise_if_they_are_few_or_said_to_be_lengths) {
    assert_refused("10\n20\n30\n40\n", "--lengths");
    assert_string_equal(frames_as("10\n20\n30\n40\n", (CaptureOptions){.lengths = true}),
                        "10 20 30 40");
    assert_string_equal(frames_in("10\n20\n30\n"), "10 20 30");
    assert_string_equal(frames_in("300\n300\n300\n301\n"), "300 300 300 301");
    assert_string_equal(frames_in("Frame Time\n500\n510\n520\n530\n"), "500 510 520 530");
}

TEST(a_stated_unit_is_believed) {
    assert_string_equal(frames_in("FrameTime (us)\n16\n15\n"), "0.016 0.015");
    assert_string_equal(frames_in("MsBetweenPresents\n0.3\n0.2\n"), "0.3 0.2");
    assert_string_equal(frames_as("3000\n", (CaptureOptions){.unit = MILLISECOND}), "3000");
}

TEST(unreals_rows_may_grow_and_its_last_two_are_no_frames) {
    assert_string_equal(frames_in("EVENTS,FrameTime,A\n,16.5,5\nLoad/Map,33,5,0.2\n"
                                  "EVENTS,FrameTime,A,B\n[HasHeaderRowAtEnd],1,[platform],Linux,"
                                  "[commandline],\" -a,b\"\n"),
                        "16.5 33");
    assert_string_equal(messages(), "");
}

TEST(android_has_a_table_for_each_window_among_other_text) {
    Text dump = {0};
    for (int i = 0; i < 150; i++) {
        text_format(&dump, "%dth percentile: 5ms\n", i);
    }
    text_add(&dump, "---PROFILEDATA---\nFlags,IntendedVsync,Vsync,\n1,5000000000000,1,\n"
                    "0,5000016500000,1,\n0,0,0,\n0,5000050000000,1,\n---PROFILEDATA---\n"
                    "View hierarchy: \"a, b, c, d, e\n7 views, 9.5 kB\n");
    assert_string_equal(frames_in(dump.bytes), "16.5 33.5");
    assert_string_equal(messages(), "");
    text_add(&dump, "---PROFILEDATA---\nFlags,IntendedVsync,Vsync,\n0,4000000000000,1,\n"
                    "0,4000008000000,1,\n---PROFILEDATA---\n");
    assert_refused(dump.bytes, "table 1 (4), table 2 (2)");
    assert_string_equal(frames_of(dump.bytes, "2"), "8");
    text_free(&dump);
}

TEST(the_games_own_frames_are_recovered_from_among_generated_ones) {
    static const char *const forms[] = {
        "FrameType,FrameTime\nAMD AFMF,0\nApplication,16\nAMD AFMF,0\nApplication,17\n",
        "FrameType,FrameTime\nApplication,8\nAMD AFMF,8\nApplication,9\nAMD AFMF,8\n",
        ("FrameType,MsBetweenPresents,MsBetweenAppStart\nIntel XeSS-FG,8,NA\nApplication,8,16\n"
         "Intel XeSS-FG,8,0\nApplication,9,17\n"),
        "FrameType,MsBetweenPresents,MsBetweenAppStart\nApplication,16,1\nApplication,17,2\n",
        "MsBetweenPresents,Frame Gen Multiplier\n16,1\n17,NA\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(frames_in(forms[i]), "16 17");
        assert_string_equal(messages(), "");
    }
}

TEST(a_file_that_is_not_one_row_a_frame_is_refused) {
    static const char *const cases[][2] = {
        {"fps,frametime,elapsed\n250,4,100000000\n250,4,200000000\n250,4,300000000\n",
         "add up to 0.012 s, but the column 'elapsed' spans 0.2 s; capture again with MangoHud's "
         "log_interval=0"},
        {"fps,frametime,elapsed\n25,40,10000000\n25,40,20000000\n25,40,30000000\n", "log_interval"},
        {"00, 24-12-2026 23:59:58, Hardware monitoring log v1.6\n"
         "02, 24-12-2026 23:59:58, Framerate ,Frametime\n"
         "80, 24-12-2026 23:59:59, 60.0 ,17\n",
         "MSI Afterburner"},
        {"at,frametime\n12:00:00,16\n12:00:01,16\n12:00:02,16\n", "the column 'at' spans 2 s"},
        {"time,frametime\n1,16\n2,16\n3,16\n", "the column 'time' spans 2 s"},
        {"TimeInSeconds,MsBetweenPresents\n1,16\n1.032,16\n1.064,16\n",
         "not have one row per frame"},
        {"Frame, Time (ms)\n1,0\n2,16\n4,48\n",
         "the column 'Frame' shows that 1 frames are missing"},
        {"Frame, Time (ms)\n1,0\n2,16\n3,\n4,48\n", "c.csv:4: this row has no time stamp"},
        {"0\n16\nNA\n-\n64\n80\n96\n", "c.csv:3: this row has no time stamp"},
        {"frame,frametime\n0,16\n10,16\n20,16\n", "18 frames are missing"},
        {"Time (s)\n1\n1\n2\n2\n2\n3\n3\n3\n4\n", "too coarse"},
        {"MsBetweenPresents,Frame Gen Multiplier\n1,1\n19,2\n",
         "c.csv:3: the capture has generated frames"},
        {"FrameType,MsBetweenPresents\nApplication,8\nAMD AFMF,8\n", "generated frames"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

TEST(a_file_whose_own_clock_agrees_is_read) {
    static const char *const forms[] = {
        "fps,frametime,elapsed\n250,4,4000000\n125,8,12000000\n250,4,16000000\n",
        "fps,frametime,elapsed\n250,4000,4000\n125,8000,12000\n250,4000,16000\n",
        "time,frametime\n0,4\n4,8\n12,4\n",
        "at,frametime\n23:59:59,4\n23:59:59,8\n00:00:00,4\n",
        "frame,frametime\n7,4\n8,8\n9,4\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(frames_in(forms[i]), "4 8 4");
        assert_string_equal(messages(), "");
    }
}

TEST(a_clock_may_lack_its_first_or_last_value) {
    for (int lacking = 0; lacking < 12; lacking += 11) {
        Text text = {0};
        text_add(&text, "time,frametime\n");
        for (int i = 0; i < 12; i++) {
            text_format(&text, "%g,4\n", i == lacking ? (double)NAN : 4.0 * i);
        }
        assert_string_equal(frames_in(text.bytes), "4 4 4 4 4 4 4 4 4 4 4 4");
        text_free(&text);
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
        {"fps\n60\n", "no column has a known name for frame times"},
        {"time,load\n1,2\n", "no column has a known name for frame times"},
        {"16\nslow\n", "c.csv:2: 'slow' is not a number of milliseconds"},
        {"frametime\n16\n-3\n", "c.csv:3: frametime: '-3' is not a length of time"},
        {"frametime\n16/07/2026\n", "is not a number"},
        {"frametime\n1.2.3\n", "is not a number"},
        {"n,frametime\n1,16,5\n", "c.csv:2: the row has 3 cells but the header has 2; a decimal"},
        {"n,frametime\n\"1,16\n2,17\n", "c.csv:2: a quote in this row is never closed"},
        {"frametime,FrameTime\n1,2\n", "two columns are named"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
    Pattern frames = {0};
    assert_false(capture_parse(&(Source){"c.xlsx", "PK\3\4\0\0\xff\xff", 8, NULL},
                               &(CaptureOptions){0}, NULL, &frames, fresh_diagnostics()));
    assert_said("c.xlsx: this is a binary file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_frames_read_alike_in_every_form),
        cmocka_unit_test(three_decimals_are_no_thousands_without_a_sign_of_it),
        cmocka_unit_test(the_compositor_is_taken_only_alone_or_when_asked_for),
        cmocka_unit_test(a_swap_chain_is_taken_only_if_it_is_plainly_the_main_one),
        cmocka_unit_test(a_swap_chain_is_chosen_by_application_process_or_address),
        cmocka_unit_test(
            rows_without_a_time_are_left_out_with_a_warning_if_they_are_between_frames),
        cmocka_unit_test(time_stamps_give_the_frames_between_them),
        cmocka_unit_test(an_ambiguous_file_is_refused_with_the_option_that_reads_it),
        cmocka_unit_test(lengths_may_rise_if_they_are_few_or_said_to_be_lengths),
        cmocka_unit_test(a_stated_unit_is_believed),
        cmocka_unit_test(unreals_rows_may_grow_and_its_last_two_are_no_frames),
        cmocka_unit_test(android_has_a_table_for_each_window_among_other_text),
        cmocka_unit_test(the_games_own_frames_are_recovered_from_among_generated_ones),
        cmocka_unit_test(a_file_that_is_not_one_row_a_frame_is_refused),
        cmocka_unit_test(a_file_whose_own_clock_agrees_is_read),
        cmocka_unit_test(a_clock_may_lack_its_first_or_last_value),
        cmocka_unit_test(a_bad_capture_names_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
