#include "scene_fixture.h"

/* Each line follows "box p", and must get just this one message. */
static const struct {
    const char *line, *message;
} MISTAKES[] = {
    {"cirlce pos=1,1", "2:1: unknown keyword 'cirlce'; did you mean 'circle'?"},
    {"teapot", "unknown keyword 'teapot'; the keywords are circle, box,"},
    {"hz=30", "'hz' is a key, not a keyword; it goes on the loop line"},
    {"// why", "a comment with #"},
    {"box (1,2)", "2:5: box: '(1,2)' is neither key=value nor a name"},
    {"circle radus=2", "2:8: circle: unknown key 'radus'; did you mean 'radius'?"},
    {"box radius=2", "box: unknown key 'radius'; its keys are pos, size,"},
    {"world hz=3", "'hz' cannot be given here; it is a key of the loop line"},
    {"lane gravity=0,0", "it is a key of the world line"},
    {"circle radius 2", "radius needs = before its value"},
    {"circle q static", "'static' needs its key, as in type=static"},
    {"circle q // why not", "a comment starts with #"},
    {"circle radius<2", "write = before the value"},
    {"circle pos= radius=2", "2:8: pos: the value is missing"},
    {"circle color=#f00", "color: the value is missing; # starts a comment"},
    {"circle pos=1,1,radius=2", "a key is missing before this sign"},
    {"circle pos=1,1 POS=2,2", "2:16: pos is given twice"},
    {"title \"open", "2:7: this quote is never closed"},
    {"title My scene", "'scene' is left over; put a text in quotes"},
    {"title a size=2", "unknown key 'size'; it takes none"},
    {"title", "title: needs a text in quotes"},
    {"title a\ntitle b", "3:1: title: already given on line 2"},
    {"loop hz=1\nloop hz=2", "3:9: hz: already given on an earlier line"},
    {"format 0", "format: must be a whole number from 1 to 1"},
    {"lesson essential=on", "lesson: needs a number"},
    {"lesson 0 essential", "lesson: must be a whole number from 1 to 9999"},
    {"lesson 1 chapter", "chapter needs = before its value"},
    {"lesson 1 chapter=Two words", "'words' is left over"},
    {"lesson 1 essential=very", "essential: unknown value 'very'"},
    {"reveal", "reveal: needs a text in quotes"},
    {"reveal 2 \"why\"", "reveal: the time 2 needs a unit"},
    {"reveal end \"why\"", "'end' is not a time"},

    {"circle radius=0,5", "2:15: radius: '0,5' has a comma"},
    {"circle pos=1,5,2,5", "a decimal comma must be a point"},
    {"circle pos=1 2", "pos: '1 2' is not two finite numbers"},
    {"circle pos=(1,2", "is not two finite numbers"},
    {"circle pos=nan,1", "pos: 'nan,1' is not two finite numbers"},
    {"circle spin=inf", "spin: 'inf' is not a finite number"},
    {"circle pos=1e999,1", "pos: the number is too large to be finite"},
    {"circle pos=1e13,1", "pos: must be from -1e+12 to 1e+12"},
    {"circle mass=1/0", "mass: '1/0' is not a number"},
    {"circle mass=0", "mass: must be above 0, not 0"},
    {"circle density=-1", "density: must be above 0"},
    {"circle bounce=1.1", "bounce: must be from 0 to 1, not 1.1"},
    {"circle radius=3 cm", "the units are metres"},
    {"circle mass=1 density=1", "give mass or density, not both"},
    {"particle density=2", "a particle has no size"},
    {"circle life=0", "life: must be above 0"},
    {"circle color=gren", "did you mean 'green'?"},
    {"circle type=rigid", "the choices are dynamic, static, kinematic"},
    {"circle glyph=ab", "one printable character"},
    {"circle glyph=\xe7\x90\x83", "one cell wide"},
    {"circle glyph=\x1b", "one printable character"},
    {"polygon", "needs the key points="},
    {"polygon points=0,0,1,1,2,2", "3 or more corners that are not in one line"},
    {"polygon points=0,0,1,0,1", "5 numbers do not make pairs"},
    {"polygon points=0,0,4,0,1,1,0,4", "not convex"},
    {"polygon points=0,10,6,-8,-9,3,9,3,-6,-8", "not convex"},
    {"polygon points=0,0,1,1,2,4,3,9,4,16,5,25,6,36,7,49,8,64,9,81,10,100,11,121,12,144,13,169,"
     "14,196,15,225,16,256",
     "at most 16 corners, not 17"},
    {"segment from=1,1", "needs the key to="},
    {"segment from=1,1 to=1,1", "two different ends"},

    {"circle P", "2:8: circle: the name 'P' is already used on line 1"},
    {"circle 2nd", "a name starts with a letter"},
    {"circle \"=1+1\"", "a name starts with a letter"},
    {"circle \"a b\"", "a name has only letters"},
    {"box g_2\nbox g grid=3x1", "the name 'g_2' is already used on line 2"},
    {"at 1s spawn box p", "the name 'p' is already used"},
    {"emitter e rate=1\nbox e_1",
     "3:1: the name 'e_1' is one that the emitter 'e' gives to its bodies"},
    {"emitter e rate=1\nbox e_1\nabsent body=e_2", "3:1: the name 'e_1' is one that"},
    {"emitter box rate=1", "write shape=box"},
    {"emitter e", "needs the key rate="},
    {"emitter e rate=1 first=4294967296", "from 1 to 4294967295"},
    {"emitter e rate=1 count=2\nat 1s remove e_3", "its emitter stops at number 2"},
    {"box g grid=2x2\nat 1s remove g", "'g' stands for many bodies; name one, such as g_1"},
    {"box ball\ncamera follow=bal", "no body is named 'bal'; did you mean 'ball'?"},

    {"box grid=0x3", "COLUMNSxROWS"},
    {"box grid=2x2 scatter=3", "only one of grid, pyramid and scatter"},
    {"box spacing=2", "spacing: goes only with grid= or pyramid="},
    {"box pyramid=2 link=rod", "link: goes only with grid="},
    {"box area=2,2", "area: goes only with scatter="},
    {"box grid=2x2 link=spring", "needs the key stiffness="},
    {"box grid=2x2 link=rod damping=1", "goes only with link=spring"},
    {"box grid=9x1 spacing=1e12", "past 1e+12"},
    {"chain from=0,0 count=2", "needs the key to="},
    {"chain from=p to=0,0 count=2", "the ends are too close"},
    {"box q pos=0,1e12\nchain from=p to=q@0,1 count=2 link=hinge", "it reaches too far"},
    {"chain c from=0,0 to=c_1 count=2", "cannot hang from each other in a ring"},

    {"spring a=p b=0,0", "needs the key stiffness="},
    {"rod a=p", "needs the key b="},
    {"rod a=p b=nobody", "2:11: b: no body is named 'nobody'"},
    {"rod a=0,0 b=1,1", "both ends are fixed"},
    {"rod a=p b=p@1,0", "both ends are on the same body"},
    {"at 1s spawn box q\nrod a=p b=q", "'q' is not there at the start"},
    {"box q\nhinge a=p b=q", "needs the key at=x,y"},
    {"hinge a=p@1,0 at=0,0", "not both"},
    {"hinge a=p at=0,0 torque=1", "add motor="},
    {"hinge a=p at=0,0 length=1", "use a rod"},

    {"loop hz=0", "hz: must be from 0.1 to 100000, not 0"},
    {"loop hz=59,94", "has a comma"},
    {"loop timescale=-1", "must be from 1/64 to 64"},
    {"loop max-steps=2.5", "must be a whole number"},
    {"loop max-steps=many", "a number, off or auto"},
    {"loop step-cost=20", "20 needs a unit, as in 20ms or 20s"},
    {"loop uptime=1001d", "from 0 to 1000 days"},
    {"loop frames=@file.csv", "only the option --frames can name a file"},
    {"loop frames=0ms", "too short"},
    {"loop frames=60x0", "from 1 to"},
    {"loop frames=fast", "is not a rate"},
    {"loop bug=nosnap", "did you mean 'no-snap'?"},
    {"lane a\nlane A", "the label 'A' is already used"},
    {"lane right\nat 1s up lane=rigth", "no lane is labelled 'rigth'; did you mean 'right'?"},
    {"steps 1s 5ms", "must start at a tick"},
    {"view plot=hash", "cannot be plotted"},
    {"view close-up=3", "close-up: '3' is not two finite numbers"},
    {"view close-up=0,1e13", "close-up: must be from -1e+12 to 1e+12"},
    {"readout r p.x true=1 reference=2", "2:32: reference: a readout has either a true value or"},
    {"readout r p.x reference=high", "reference: 'high' is not a finite number"},
    {"readout \"apex\"", "needs a label and a quantity"},

    {"at 2 up", "the time 2 needs a unit"},
    {"at 1.5t up", "not a whole number of ticks"},
    {"at 1,5s up", "has a comma"},
    {"at end up", "'end' is not a time"},
    {"at 1s", "needs a time and an action"},
    {"at 1s telport p to=1,1", "did you mean 'teleport'?"},
    {"at 1s circle", "write spawn before a body"},
    {"at 1s press puase", "did you mean 'pause'?"},
    {"at 1s save", "'save' writes a file"},
    {"at 1s push p", "push: needs the key by="},
    {"at 1s remove", "needs the name of a body"},
    {"at 1s set", "needs a setting"},
    {"at 1s set seed=2", "'seed' cannot be given here"},
    {"at 1s up repeat=2", "needs the key every="},
    {"at 1s up repeat=2 every=3t", "must count as the time does"},
    {"at 1s up repeat=2 every=0s", "must be above 0"},
    {"at 1s up repeat=2000 every=1d", "past 1000 days"},

    {"expect p.x=1", "needs a time first"},
    {"expect 1s", "needs WHAT=VALUE"},
    {"expect 1s nobody.x=1", "2:11: expect: no body is named 'nobody'"},
    {"expect 1s p.sped=1", "did you mean 'speed'?"},
    {"expect 1s x=1", "write NAME.x"},
    {"expect 1s p.energy=1", "write energy without a name"},
    {"expect 1s average(p.x)=1", "the choices are min, max, range"},
    {"expect 1s max(p.x=1", "never closed"},
    {"expect 1s p.x<=1", "there is no <= or >= here"},
    {"expect 1s p.x=1 p.y=2", "an expect line of its own"},
    {"expect 1s p.x=1 witin=2", "did you mean 'within'?"},
    {"expect 1s p.x=1 from=0s", "goes only with always"},
    {"expect 1s hash=12ab", "16 hexadecimal digits"},
    {"expect 1s hash<0123456789abcdef", "cannot be compared with < or >"},
    {"expect 1s max(hash)=0123456789abcdef", "has no min, max or range"},

    {"cirlce ball\nat 1s remove ball", "unknown keyword"},
    {"box g grid=2x2 mass=0\nrod a=g_1 b=g_4", "mass: must be above 0"},
    {"chain c from=q to=1,1 count=2\nchain from=c_1 to=5,5 count=2", "no body is named 'q'"},
    {"lane \"slow\" hz=0\nat 1s up lane=\"slow\"", "hz: must be from"},

    {"box grid=1000000x1000", "this makes 1000000001 bodies, past the limit of 200000"},
    {"box grid=99999999999999999999x99999999999999999999", "past the limit of 200000"},
    {"box pyramid=632", "this makes 200029 bodies"},
    {"box scatter=200000", "this makes 200001 bodies"},
    {"chain from=0,0 to=1,0 count=200000", "this makes 200001 bodies"},
    {"at 0t spawn box grid=1000x1000", "past the limit of 200000"},
    {"at 0t spawn box grid=100x100 repeat=101 every=1t", "past the limit of 1000000"},
    {"lane a\nlane b\nlane c\nlane d\nlane e",
     "6:1: lane: this makes 5 lanes, past the limit of 4"},
};

static void assert_refused(const char *text, size_t length, const char *message) {
    if (parse_bytes(text, length, NULL) || last_diagnostics.errors != 1) {
        fail_msg("not one error for: %.200s\n%s", text, messages());
    }
    assert_said(message);
}

TEST(each_mistake_gets_one_message_with_its_place_and_cause) {
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        Text text = {0};
        text_format(&text, "box p\n%s\n", MISTAKES[i].line);
        assert_refused(text.bytes, text.length, MISTAKES[i].message);
        text_free(&text);
    }
}

TEST(mistakes_come_in_the_order_of_the_file_each_with_its_line) {
    static const char text[] = "at 1s remove q\nbox \xc3\xa9 mass=0 bounce=2\nloop hz=0\n";
    assert_null(parse_bytes(text, strlen(text), NULL));
    assert_string_equal(strstr(messages(), "\n"),
                        "\n    at 1s remove q\n                 ^\n"
                        "t.scene:2:12: mass: must be above 0, not 0\n"
                        "    box \xc3\xa9 mass=0 bounce=2\n               ^\n"
                        "t.scene:2:21: bounce: must be from 0 to 1, not 2\n"
                        "    box \xc3\xa9 mass=0 bounce=2\n                        ^\n"
                        "t.scene:3:9: hz: must be from 0.1 to 100000, not 0\n"
                        "    loop hz=0\n            ^\n");
}

static Text repeated(const char *start, const char *line, int count) {
    Text text = {0};
    text_add(&text, start);
    for (int i = 0; i < count; i++) {
        text_add(&text, line);
    }
    return text;
}

TEST(a_flood_of_mistakes_is_cut_short) {
    Text text = repeated("at 1s what\nloop hz=0\n", "box mass=0\n", 1000);
    assert_null(parse_bytes(text.bytes, text.length, NULL));
    assert_int_equal(last_diagnostics.errors, DIAGNOSTICS_MAX_SHOWN + 1);
    assert_string_equal(strstr(messages(), "there are more"),
                        "there are more errors; fix the ones above first\n");
    text_free(&text);
}

TEST(a_later_format_is_all_that_is_reported) {
    Text text = repeated("", "hologram size=1,2,3\n", 50);
    text_add(&text, "format 2 \"new\n");
    assert_refused(text.bytes, text.length, "51:8: format: 2 is later than 1");
    text_free(&text);
}

TEST(other_kinds_of_file_get_one_plain_message) {
    static const char *const files[][2] = {
        {"", "no statement"},
        {"# only this\n\n", "no statement"},
        {"tick,time,body\n0,0,ball\n", "looks like a CSV table"},
        {"frame;steps\n1;1\n", "looks like a CSV table"},
        {"16.7\n16.6\n", "looks like a CSV table"},
        {"{\\rtf1\\ansi circle}", "rich-text"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_refused(files[i][0], strlen(files[i][0]), files[i][1]);
    }
    assert_refused("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16, "t.scene: this is a binary file");
}

TEST(statements_are_taken_up_to_their_limit_and_no_further) {
    static const struct {
        const char *start, *line, *message;
        int most;
    } limits[] = {
        {"", "box\n", "200001 bodies", MAX_BODIES},
        {"box g grid=400x500 link=rod\n", "rod a=0,0 b=g_1\n", "400001 links", 900},
        {"", "emitter rate=1\n", "10001 emitters", SCENE_MAX_EMITTERS},
        {"", "note a\n", "10001 notes", SCENE_MAX_NOTES},
        {"note a\n", "reveal a\n", "10001 notes", SCENE_MAX_NOTES - 1},
        {"", "readout a ticks\n", "5 readouts", MAX_READOUTS},
        {"box\n#", "x", "2:1: the line is longer than the limit of 64 kB", MAX_LINE_BYTES - 1},
        {"box ", "n", "a name has at most 100 bytes", NAME_MAX_BYTES},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Text text = repeated(limits[i].start, limits[i].line, limits[i].most);
        parse(text.bytes);
        text_add(&text, limits[i].line);
        assert_refused(text.bytes, text.length, limits[i].message);
        text_free(&text);
    }
}

TEST(too_many_checks_or_bytes_are_refused) {
    Text text = repeated("", "expect end ticks=0\n", SCENE_MAX_TIMED + 1);
    assert_refused(text.bytes, text.length, "1000001 checks");
    text_free(&text);
    assert_refused("never read", SCENE_MAX_BYTES + 1, "larger than the limit of 64 MB");
}

TEST(a_caller_may_lower_the_limit_on_bodies) {
    const SceneExtras extras = {.max_bodies = 6};
    parse_with("box grid=2x3", &extras);
    assert_null(parse_bytes("box scatter=7", 13, &extras));
    assert_said("past the limit of 6");
}

TEST(a_bad_lane_option_is_named_as_the_place) {
    const SceneExtras extras = {.lanes = {"hz=30 stepp=variable"}, .lane_count = 1};
    assert_null(parse_bytes("box", 3, &extras));
    assert_said("--lane: lane: unknown key 'stepp'; did you mean 'step'?");
}

TEST(a_scene_with_a_variable_named_unsaved_keeps_its_warnings) {
    parse("var a unsaved\neach tick: unsaved += 1\nloop frames=59,94");
    assert_int_equal(last_diagnostics.warnings, 1);
    assert_said("3:13: warning: frames:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_one_message_with_its_place_and_cause),
        cmocka_unit_test(mistakes_come_in_the_order_of_the_file_each_with_its_line),
        cmocka_unit_test(a_flood_of_mistakes_is_cut_short),
        cmocka_unit_test(a_later_format_is_all_that_is_reported),
        cmocka_unit_test(other_kinds_of_file_get_one_plain_message),
        cmocka_unit_test(statements_are_taken_up_to_their_limit_and_no_further),
        cmocka_unit_test(too_many_checks_or_bytes_are_refused),
        cmocka_unit_test(a_caller_may_lower_the_limit_on_bodies),
        cmocka_unit_test(a_bad_lane_option_is_named_as_the_place),
        cmocka_unit_test(a_scene_with_a_variable_named_unsaved_keeps_its_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
