/* Parses --sweep and `sweep` lines into keys and values, and lists the points that they make. */
#include <stdio.h>
#include <string.h>

#include "ticklab/scene/key.h"
#include "ticklab/sweep/sweep.h"
#include "ticklab/text/spelling.h"

/* Ranges, FROM..TO[:STEP], are counted in exact fractions, so that 0.1..0.3:0.1 ends on 0.3. */

/* Sums of such numbers, and ten times them, still fit an Int128. */
#define LARGEST_TERM 1e36
enum { FROM, TO, STEP, TERM_COUNT, MOST_PLACES = 36 };

typedef struct {
    Decimal number;
    const char *unit; /* may be empty */
} RangeTerm;

/* FROM, TO and STEP as fractions with a common denominator and a common unit. */
typedef struct {
    Int128 nums[TERM_COUNT], den;
    const char *unit;
} Progression;

static bool read_term(const char *text, size_t length, Arena *arena, RangeTerm *out) {
    out->unit = arena_string(arena, text, length);
    return decimal_scan(&out->unit, &out->number) && !strpbrk(out->unit, "0123456789.,:");
}

static bool read_terms(const char *text, Arena *arena, RangeTerm terms[TERM_COUNT]) {
    const char *const dots = strstr(text, "..");
    const char *const to = dots + 2;
    const size_t to_length = strcspn(to, ":");
    const char *const step = to[to_length] ? to + to_length + 1 : "1";
    return read_term(text, (size_t)(dots - text), arena, &terms[FROM]) &&
           read_term(to, to_length, arena, &terms[TO]) &&
           read_term(step, strlen(step), arena, &terms[STEP]);
}

/* Gives each term without a unit the first unit that was typed. Returns the smallest unit, or NULL
 * if the units cannot be converted into each other. */
static const char *share_unit(RangeTerm terms[TERM_COUNT]) {
    const char *const first = terms[*terms[FROM].unit ? FROM : *terms[TO].unit ? TO : STEP].unit;
    const char *smallest = first;
    for (RangeTerm *term = terms; term < terms + TERM_COUNT; term++) {
        term->unit = *term->unit ? term->unit : first;
        if (!text_same_word(term->unit, first) &&
            (duration_unit(term->unit) == 0 || duration_unit(first) == 0)) {
            return NULL;
        }
        smallest = duration_unit(term->unit) < duration_unit(smallest) ? term->unit : smallest;
    }
    return smallest;
}

/* Returns false, and leaves the product as it was, if it would be too large. */
static bool multiply(Int128 *product, Int128 factor) {
    const bool fits = fabs((double)*product) * (double)factor < LARGEST_TERM;
    *product *= fits ? factor : 1;
    return fits;
}

/* Divides one term exactly, by multiplying the denominator and the other terms. */
static bool divide_term(Progression *progression, int term, Int128 divisor) {
    bool fits = multiply(&progression->den, divisor);
    for (int other = 0; other < TERM_COUNT; other++) {
        fits = fits && (other == term || multiply(&progression->nums[other], divisor));
    }
    return fits;
}

/* Returns false if that takes too many digits. */
static bool share_denominator(const RangeTerm terms[TERM_COUNT], Progression *out) {
    const int64_t unit = duration_unit(out->unit);
    bool fits = true;
    for (int i = 0; i < TERM_COUNT; i++) {
        out->nums[i] = terms[i].number.negative ? -terms[i].number.num : terms[i].number.num;
    }
    for (int i = 0; i < TERM_COUNT; i++) {
        const Decimal *const number = &terms[i].number;
        fits = fits && divide_term(out, i, number->den) &&
               multiply(&out->nums[i], unit > 0 ? duration_unit(terms[i].unit) / unit : 1);
        for (int power = 0; fits && power < abs(number->exponent); power++) {
            fits = number->exponent > 0 ? multiply(&out->nums[i], 10) : divide_term(out, i, 10);
        }
    }
    return fits;
}

static Int128 magnitude(Int128 value) {
    return value < 0 ? -value : value;
}

static const char *value_text(const Progression *progression, Int128 num, Arena *arena) {
    const Int128 divisor = common_divisor(magnitude(num), progression->den);
    Text text = {0};
    text_add(&text, num < 0 ? "-" : "");
    decimal_write_fraction(&text, magnitude(num) / divisor, progression->den / divisor,
                           MOST_PLACES);
    text_add(&text, progression->unit);
    return text_keep(arena, &text);
}

static bool add_values(const ValueContext *context, const char *text,
                       const Progression *progression, SweptKey *key, Arena *arena) {
    const Int128 length = progression->nums[TO] - progression->nums[FROM];
    const Int128 step = magnitude(progression->nums[STEP]);
    if (step == 0 || (length != 0 && step > magnitude(length))) {
        return value_error(context,
                           "'%.60s' needs a step above 0 and within its length, as in 0.1..0.5:0.1",
                           text);
    }
    const Int128 count = magnitude(length) / step + 1;
    if (count + key->values.count > MAX_SWEEP_POINTS) {
        return value_error(context,
                           "'%.60s' makes %.6g points, and the limit is %d; give a larger step",
                           text, (double)(count + key->values.count), MAX_SWEEP_POINTS);
    }
    for (Int128 i = 0; i < count; i++) {
        const Int128 num = progression->nums[FROM] + (length < 0 ? -i : i) * step;
        ARRAY_PUSH(key->values, value_text(progression, num, arena));
    }
    return true;
}

/* Adds the range's values to the key. Reports and returns false if the range is bad. */
static bool expand_range(const ValueContext *context, const char *text, SweptKey *key,
                         Arena *arena) {
    RangeTerm terms[TERM_COUNT];
    if (strstr(text, "...")) {
        return value_error(context, "'%.60s' can be read two ways; write two dots, and 0.5 for .5",
                           text);
    }
    if (!read_terms(text, arena, terms)) {
        return value_error(context, "'%.60s' is no range; write FROM..TO or FROM..TO:STEP", text);
    }
    Progression progression = {.den = 1, .unit = share_unit(terms)};
    if (!progression.unit) {
        return value_error(context, "'%.60s' mixes units; give all in one", text);
    }
    if (!share_denominator(terms, &progression)) {
        return value_error(context, "'%.60s' has too many digits to count through", text);
    }
    return add_values(context, text, &progression, key, arena);
}

/* Keys and points. */

bool sweep_read_variable(const SweptKey *key, const char *text, double *out,
                         Diagnostics *diagnostics) {
    const ValueContext context = {key->name, key->place, diagnostics};
    const Word *const word = word_find(SWITCH_WORDS, text);
    *out = word ? word->value : 0;
    return word || value_real(&context, text, (Range)RANGE_ANY, NULL, out);
}

static bool begins_with_unit(const char *text) {
    NumberText word;
    snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(text, " ,.:"), text);
    return duration_unit(word.text) > 0 || text_same_word(word.text, "hz") ||
           text_same_word(word.text, "fps");
}

/* Adds the text with typographic characters made plain, and without the spaces that people put
 * around =, inside a range and before a unit. */
static void add_tidied(Text *out, const char *typed) {
    Text plain = {0};
    spelling_add_plain(&plain, typed);
    bool joins = false;
    for (const char *rest = text_string(&plain); *rest;) {
        const char *const next = skip_spaces(rest);
        if (next > rest && (joins || strchr("=:", *next) || strncmp(next, "..", 2) == 0 ||
                            begins_with_unit(next))) {
            rest = next;
        }
        joins = strchr("=:", *rest) || (*rest == '.' && out->length > 0 && rest[-1] == '.');
        const uint32_t code = utf8_next(&rest);
        if (code == 0x2026) { /* A word processor makes this of three dots. */
            text_add(out, "..");
        } else if (code != 0) {
            text_add_character(out, code);
        }
    }
    text_free(&plain);
}

/* Reads values that have been tidied. */
static bool read_plain_values(const ValueContext *context, const char *list, SweptKey *key,
                              Arena *arena) {
    bool good = true;
    for (list = skip_spaces(list); *list && good; list = skip_spaces(list + strcspn(list, " "))) {
        const size_t length = strcspn(list, " ");
        const char *const value = arena_string(arena, list, length - (list[length - 1] == ','));
        /* Each value of delta-range is itself a range, and is not counted through. */
        if (strstr(value, "..") && key->setting != SETTING_DELTA_RANGE) {
            good = expand_range(context, value, key, arena);
        } else if (*value) {
            ARRAY_PUSH(key->values, value);
        }
    }
    return good;
}

/* Reads @FILE, or @'FILE' for a name with spaces, and returns what follows. */
static const char *read_capture_name(const char *at, SweptKey *key, Arena *arena) {
    const bool is_quoted = at[1] == '\'' || at[1] == '"';
    const char *const name = at + 1 + is_quoted;
    const size_t length = strcspn(name, is_quoted ? (const char[]){at[1], '\0'} : " \t");
    const bool ends_in_comma = !is_quoted && length > 0 && name[length - 1] == ',';
    Text value = {0};
    text_format(&value, "@%.*s", (int)(length - ends_in_comma), name);
    ARRAY_PUSH(key->values, text_keep(arena, &value));
    return name + length + (name[length] != '\0');
}

/* A file's name is taken as it was typed, so only the text between captures is tidied. */
static bool read_values(const ValueContext *context, const char *list, SweptKey *key,
                        Arena *arena) {
    bool good = true;
    while (*list && good) {
        const size_t length = strcspn(list, key->setting == SETTING_FRAMES ? "@" : "");
        Text tidied = {0};
        add_tidied(&tidied, arena_string(arena, list, length));
        good = read_plain_values(context, text_string(&tidied), key, arena);
        text_free(&tidied);
        list = list[length] ? read_capture_name(list + length, key, arena) : list + length;
    }
    if (key->setting == SETTING_FRAMES) {
        key->captures = arena_alloc(arena, key->values.count, sizeof(Pattern));
    }
    return good && (key->values.count > 0 || value_error(context, "%s has no values", key->name));
}

static bool check_settings(const ValueContext *context, const SweptKey *key) {
    Arena arena = {0};
    SettingChanges changes = {0};
    bool good = true;
    for (size_t i = 0; i < key->values.count && key->is_setting && good; i++) {
        const char *const value = key->values.items[i];
        good = key->captures && *value == '@'
                   ? value[1] || value_error(context, "@ is empty: give @FILE")
                   : setting_parse(&changes, key->setting, value, key->place, &arena,
                                   context->diagnostics);
    }
    arena_free(&arena);
    return good;
}

static bool check_grid(const ValueContext *context, const Sweep *sweep) {
    const SweptKey *const last = &sweep->keys[sweep->key_count - 1];
    double points = 1;
    for (const SweptKey *key = sweep->keys; key <= last; key++) {
        if (key < last && names_compare(key->name, last->name) == 0) {
            return value_error(context, "%s is swept twice; give all its values at once",
                               key->name);
        }
        points *= (double)key->values.count;
    }
    return points <= MAX_SWEEP_POINTS ||
           value_error(context, "the grid has %.6g points, and the limit is %d", points,
                       MAX_SWEEP_POINTS);
}

/* The first = in any spelling, or the end of the text. */
static const char *find_equals(const char *text) {
    for (const char *next = text; *text && spelling_plain(utf8_next(&next)) != '='; text = next) {
    }
    return text;
}

/* Reads the name before the = in `text`. */
static SweptKey named_key(const char *text, Place place, Arena *arena) {
    Text tidied = {0};
    add_tidied(&tidied, arena_string(arena, text, (size_t)(find_equals(text) - text)));
    const char *const typed = text_keep(arena, &tidied);
    const char *const variable = text_after_prefix(typed, VARIABLE_PREFIX);
    const char *const setting = text_after_prefix(typed, SETTING_PREFIX);
    const int row =
        variable > typed ? -1 : key_find(&SETTING_KEYS, ALL_KEYS, setting + strspn(setting, "-"));
    return (SweptKey){.name = row >= 0 ? setting_info((SettingId)row)->name : variable,
                      .typed_name = variable,
                      .is_setting = row >= 0,
                      .has_prefix = variable > typed || setting > typed,
                      .setting = row >= 0 ? (SettingId)row : SETTING_COUNT,
                      .place = place};
}

/* Scenes may have a variable such as `loss`. These settings have units or words, so a plain number
 * shows that the variable is meant. */
static bool means_variable(const SweptKey *key) {
    const SettingSet with_units = LINK_SETTINGS | SETTING_BIT(SETTING_NET);
    bool is_plain = false;
    for (size_t i = 0; i < key->values.count && key->is_setting && !key->has_prefix; i++) {
        const char *rest = key->values.items[i];
        const Word *const word = word_find(SWITCH_WORDS, rest);
        Decimal number;
        if (!(SETTING_BIT(key->setting) & with_units) ||
            !(word || (decimal_scan(&rest, &number) && *rest == '\0'))) {
            return false;
        }
        is_plain |= word ? word->value != 0 : number.value != 0;
    }
    return is_plain;
}

static bool add_key(Sweep *sweep, SweptKey named, const char *text, Diagnostics *diagnostics) {
    const ValueContext context = {swept_key_source(&named), named.place, diagnostics};
    const char *values = find_equals(text);
    if (utf8_next(&values) == 0 || !*named.name) {
        return value_error(&context, "cannot be '%.60s'; give 'KEY=A B C' or KEY=FROM..TO:STEP",
                           text);
    }
    if (sweep->key_count == MAX_SWEPT_KEYS) {
        return value_error(&context, "at most %d keys can be swept", MAX_SWEPT_KEYS);
    }
    SweptKey *const key = &sweep->keys[sweep->key_count++];
    *key = named;
    if (!read_values(&context, values, key, &sweep->arena)) {
        return false;
    }
    if (means_variable(key)) {
        key->name = key->typed_name;
        key->is_setting = false;
        key->setting = SETTING_COUNT;
    }
    const bool takes_lists =
        (key->setting == SETTING_FRAMES || key->setting == SETTING_BUG) && !strchr(text, '@');
    if (takes_lists && key->values.count == 1 && strchr(key->values.items[0], ',')) {
        return value_error(
            &context,
            "'%.60s' would be one value; put spaces between several, or for one give --%s",
            key->values.items[0], key->name);
    }
    if (takes_lists && strstr(values, ", ")) {
        diagnostics_warning(
            diagnostics, key->place,
            "%s: a space ends a value, so %s has %zu; within one, put none after a comma",
            context.what, key->name, key->values.count);
    }
    return check_grid(&context, sweep) && check_settings(&context, key);
}

bool sweep_add_key(Sweep *sweep, const char *text, Diagnostics *diagnostics) {
    return add_key(sweep, named_key(text, NO_PLACE, &sweep->arena), text, diagnostics);
}

bool sweep_add_scene_keys(Sweep *sweep, const Scene *scene, SettingSet given,
                          Diagnostics *diagnostics) {
    const int option_count = sweep->key_count;
    bool good = true;
    for (int i = 0; i < scene->sweep.key_count && good; i++) {
        const char *const text = scene->sweep.keys[i].text;
        const SweptKey key =
            named_key(text, (Place){scene->file, .line = scene->sweep.keys[i].line}, &sweep->arena);
        bool is_overridden = key.is_setting && (given & SETTING_BIT(key.setting));
        for (int option = 0; option < option_count; option++) {
            is_overridden =
                is_overridden || (sweep->keys[option].setting == key.setting &&
                                  names_compare(sweep->keys[option].name, key.name) == 0);
        }
        good = is_overridden || add_key(sweep, key, text, diagnostics);
    }
    return good;
}

void sweep_free(Sweep *sweep) {
    for (int i = 0; i < sweep->key_count; i++) {
        free(sweep->keys[i].values.items);
    }
    arena_free(&sweep->arena);
}

size_t sweep_stride(const Sweep *sweep, int key) {
    size_t stride = 1;
    for (int later = key + 1; later < sweep->key_count; later++) {
        stride *= sweep->keys[later].values.count;
    }
    return stride;
}

size_t sweep_point_count(const Sweep *sweep) {
    return sweep_stride(sweep, -1);
}

SweepPoint sweep_point(const Sweep *sweep, size_t index) {
    SweepPoint point = {.sweep = sweep};
    for (int i = 0; i < sweep->key_count; i++) {
        const SweptKey *const key = &sweep->keys[i];
        const size_t value = index / sweep_stride(sweep, i) % key->values.count;
        point.values[i] = key->values.items[value];
        point.capture =
            key->captures && *point.values[i] == '@' ? &key->captures[value] : point.capture;
    }
    return point;
}

RealTime sweep_longest_capture(const Sweep *sweep) {
    RealTime longest = 0;
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++) {
        for (size_t i = 0; key->captures && i < key->values.count; i++) {
            longest = int64_max(longest, pattern_length(key->captures[i]));
        }
    }
    return longest;
}

void sweep_write_point(Text *out, const SweepPoint *point) {
    for (int i = 0; i < point->sweep->key_count; i++) {
        text_format(out, "%s%s=%s", i > 0 ? " " : "", point->sweep->keys[i].name, point->values[i]);
    }
}

/* The values were checked when they were parsed, so neither of these two functions can fail. */
void sweep_set_options(const SweepPoint *point, SceneExtras *extras, Arena *arena) {
    Diagnostics unused = {0};
    for (int i = 0; i < point->sweep->key_count; i++) {
        const SweptKey *const key = &point->sweep->keys[i];
        extras->swept |= key->is_setting ? SETTING_BIT(key->setting) : 0;
        if (key->captures && point->capture) {
            extras->options.given |= SETTING_BIT(SETTING_FRAMES);
            extras->options.values.loop.frames = *point->capture;
        } else if (key->is_setting) {
            setting_parse(&extras->options, key->setting, point->values[i], NO_PLACE, arena,
                          &unused);
        }
    }
    diagnostics_free(&unused);
}

void sweep_set_variables(const SweepPoint *point, Scene *scene) {
    Diagnostics unused = {0};
    for (int i = 0; i < point->sweep->key_count; i++) {
        const SweptKey *const key = &point->sweep->keys[i];
        if (!key->is_setting) {
            sweep_read_variable(
                key, point->values[i],
                &scene->logic.variables.items[scene_find_variable(scene, key->name)], &unused);
        }
    }
    diagnostics_free(&unused);
}
