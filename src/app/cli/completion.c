/* Writes the completion scripts for bash, zsh and fish from the table of options.
 *
 * The three scripts work alike. A generated `case` sets the variables `names`, `form` and `paths`
 * for the value that is being typed, and fixed code then offers what those describe. */
#include "completion.h"

#include <string.h>

#include "vocabulary.h"

/* An option, or the scene argument, with what may be typed as its value. */
typedef struct {
    const char *option; /* without its dashes; "scene" for the scene argument */
    const char *values; /* as --help shows them; NULL for a flag */
    const char *help;   /* NULL for the scene argument */
    bool may_repeat;    /* it may be given several times */
    Terms names;        /* the words to offer */
    const char *form;   /* "one" name, a "list" with commas, or a list of "keys": TIME=NAME */
    const char *paths;  /* "files", "folders", "commands", "captures" (@FILE) or "none" */
} Entry;

typedef ARRAY_OF(Entry) Entries;

/* Working out the entries. */

static const char *paths_for(const char *values) {
    static const struct {
        const char *placeholder, *paths;
    } KINDS[] = {{"@FILE", "captures"},
                 {"FILE", "files"},
                 {"PATH", "files"},
                 {"FOLDER", "folders"},
                 {"COMMAND", "commands"}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strstr(values, KINDS[i].placeholder)) {
            return KINDS[i].paths;
        }
    }
    return "none";
}

static const char *form_for(const char *values) {
    return strstr(values, "=ACTION,...") ? "keys" : strstr(values, ",...") ? "list" : "one";
}

/* In values such as "N|off|auto", the words in lower case are typed as they stand. */
static void add_literal_words(Terms *names, const char *values, Arena *arena) {
    while (*values) {
        const size_t length = strcspn(values, "|");
        if (strspn(values, "abcdefghijklmnopqrstuvwxyz0123456789-") == length) {
            ARRAY_PUSH(*names, (Term){arena_string(arena, values, length), ""});
        }
        values += length + (values[length] == '|');
    }
}

static Entries list_entries(const Catalog *catalog, Arena *arena) {
    Entries entries = {0};
    Option option;
    for (size_t i = 0; option_at(i, &option); i++) {
        const SettingInfo *const info = &option.key.info;
        const char *const values = info->values ? info->values : "";
        Entry entry = {.option = info->name,
                       .values = info->values,
                       .help = info->help,
                       .may_repeat = option_may_repeat(&option),
                       .form = form_for(values),
                       .paths = paths_for(values)};
        add_literal_words(&entry.names, values, arena);
        vocabulary_add(&entry.names, option.vocabulary, catalog);
        ARRAY_PUSH(entries, entry);
    }
    Entry scene = {.option = "scene", .values = "SCENE", .form = "one", .paths = "files"};
    vocabulary_add(&scene.names, VOCABULARY_SCENES, catalog);
    ARRAY_PUSH(entries, scene);
    return entries;
}

static bool is_option(const Entry *entry) {
    return entry->help != NULL;
}

/* bash. It cannot show descriptions. */

/* Bash replaces only $2, which usually starts after the last = in the word. So the option is found
 * in the line itself, and each match repeats the part of $2 that comes before the name. */
static const char BASH_HEAD[] =
    "# bash completion for ticklab, from `ticklab --completion bash`\n"
    "_ticklab() {\n"
    "    local typed=$2 option= value= names= form=one paths=none path name\n"
    "    local quoted=\"'[^']*|\\\"[^\\\"]*\" bare='(\\\\.|[^ ])*' command=\n"
    "    local pattern=\" --([a-z-]+)(=| +)($quoted|$bare)\\$\"\n"
    "    if [[ ${COMP_LINE:0:COMP_POINT} =~ $pattern && ${BASH_REMATCH[3]} != --* ]]; then\n"
    "        option=${BASH_REMATCH[1]} value=${BASH_REMATCH[3]}\n"
    "    fi\n"
    "    case $option in\n";

static const char BASH_TAIL[] =
    "    local part=${typed##*=}\n"
    "    if [[ $form != one ]]; then\n"
    "        compopt -o nospace 2> /dev/null\n"
    "        part=${part##*,}\n"
    "    fi\n"
    "    if [[ $form == keys && ${value##*,} != *=* ]]; then names=; fi\n"
    "    COMPREPLY=()\n"
    "    local IFS=$' \\t\\n'\n"
    "    for name in $names; do\n"
    "        if [[ $form == list && ,${value#[\\'\\\"]} == *,$name,* ]]; then continue; fi\n"
    "        if [[ $name == \"$part\"* ]]; then COMPREPLY+=(\"${typed%\"$part\"}$name\"); fi\n"
    "    done\n"
    "    local action=\n"
    "    case $paths in\n"
    "    files) action=-f ;;\n"
    "    folders) action=-d ;;\n"
    "    commands)\n"
    "        action=-cf\n"
    "        if [[ $value == [\\'\\\"]*' '* ]]; then action=-f command=\"${typed% *} \"; fi ;;\n"
    "    captures)\n"
    "        [[ $typed == @* ]] || return 0\n"
    "        compopt -o nospace 2> /dev/null\n"
    "        while IFS= read -r path; do\n"
    "            if [[ -d $path ]]; then COMPREPLY+=(\"$(printf @%q/ \"$path\")\")\n"
    "            else COMPREPLY+=(\"$(printf '@%q ' \"$path\")\"); fi\n"
    "        done < <(compgen -f -- \"${typed#@}\") ;;\n"
    "    esac\n"
    "    [[ $action ]] || return 0\n"
    "    compopt -o filenames 2> /dev/null\n"
    "    while IFS= read -r path; do COMPREPLY+=(\"$command$path\"); done \\\n"
    "        < <(compgen $action -- \"${typed#\"$command\"}\")\n"
    "}\n"
    "complete -F _ticklab ticklab\n";

static void write_bash(Text *out, const Entries *entries) {
    Text options = {0};
    text_add(out, BASH_HEAD);
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (is_option(entry)) {
            text_format(&options, " --%s", entry->option);
        }
        if (entry->values) {
            text_format(out, "    %s) form=%s paths=%s names='",
                        is_option(entry) ? entry->option : "*", entry->form, entry->paths);
            for (size_t i = 0; i < entry->names.count; i++) {
                text_format(out, "%s%s", i > 0 ? " " : "", entry->names.items[i].word);
            }
            text_add(out, "' ;;\n");
        }
    }
    text_format(out, "    esac\n    if [[ $typed == -* && $typed != *=* ]]; then names='%s'; fi\n",
                text_string(&options));
    text_add(out, BASH_TAIL);
    text_free(&options);
}

/* zsh. */

static const char ZSH_HEAD[] = "#compdef ticklab\n"
                               "# zsh completion for ticklab, from `ticklab --completion zsh`\n"
                               "_ticklab_value() {\n"
                               "    local -a names suffix\n"
                               "    local title form paths name ret=1\n"
                               "    case $1 in\n";

/* If nothing matches, _message shows what kind of value is wanted. It would also stop an option
 * from being completed where a scene could stand, so it is left out for files. */
static const char ZSH_MIDDLE[] =
    "    esac\n"
    "    if [[ $form != one ]]; then\n"
    "        suffix=(-q -S ,)\n"
    "        for name in ${(s:,:)${(M)PREFIX##*,}}; do names=(${names:#$name(|:*)}); done\n"
    "        compset -P '*,'\n"
    "    fi\n"
    "    if [[ $form == keys ]] && ! compset -P '*='; then names=(); fi\n"
    "    if (( $#names )); then _describe \"$title\" names $suffix && ret=0; fi\n"
    "    case $paths in\n"
    "    files) _files && ret=0 ;;\n"
    "    folders) _files -/ && ret=0 ;;\n"
    "    commands) _cmdstring && ret=0 ;;\n"
    "    captures) compset -P @ && _files && ret=0 ;;\n"
    "    esac\n"
    "    if (( ret )) && [[ $paths != files ]]; then _message -e values \"$title\"; fi\n"
    "    return ret\n"
    "}\n"
    "\n"
    "_ticklab() {\n"
    "    _arguments -S";

static const char ZSH_TAIL[] =
    "\n}\n"
    "\n"
    "# Loaded from $fpath, this file is the function's body. Otherwise it is being sourced.\n"
    "if [[ $funcstack[1] == _ticklab ]]; then _ticklab \"$@\"; else compdef _ticklab ticklab; fi\n";

/* Adds the text for use between double quotes. */
static void add_for_zsh(Text *out, const char *text) {
    text_add_escaped(out, text, "\"$`\\", '\\');
}

static void write_zsh_case(Text *out, const Entry *entry) {
    text_format(out, "    %s) form=%s paths=%s title=\"", entry->option, entry->form, entry->paths);
    add_for_zsh(out, entry->values);
    text_add(out, "\" names=(");
    for (size_t i = 0; i < entry->names.count; i++) {
        const Term *const name = &entry->names.items[i];
        text_format(out, *name->about ? "\n        \"%s:" : " \"%s", name->word);
        add_for_zsh(out, name->about);
        text_add(out, "\"");
    }
    text_add(out, ") ;;\n");
}

/* Adds one argument of _arguments, such as "*--bug=[DESCRIPTION]: :{_ticklab_value bug}". */
static void write_zsh_specification(Text *out, const Entry *entry) {
    Text text = {0};
    text_add(&text, entry->may_repeat || !is_option(entry) ? "*" : "");
    if (is_option(entry)) {
        text_format(&text, "--%s%s[", entry->option, entry->values ? "=" : "");
        text_add_escaped(&text, entry->help, "[]:\\", '\\');
        text_add(&text, "]");
    }
    if (entry->values) {
        text_format(&text, ": :{_ticklab_value %s}", entry->option);
    }
    text_add(out, " \\\n        \"");
    add_for_zsh(out, text_string(&text));
    text_add(out, "\"");
    text_free(&text);
}

static void write_zsh(Text *out, const Entries *entries) {
    text_add(out, ZSH_HEAD);
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].values) {
            write_zsh_case(out, &entries->items[i]);
        }
    }
    text_add(out, ZSH_MIDDLE);
    for (size_t i = 0; i < entries->count; i++) {
        write_zsh_specification(out, &entries->items[i]);
    }
    text_add(out, ZSH_TAIL);
}

/* fish. */

static const char FISH_HEAD[] = "# fish completion for ticklab, from `ticklab --completion fish`\n"
                                "function __ticklab_value --argument-names option form paths\n"
                                "    set -l names\n"
                                "    switch $option\n";

/* Fish replaces the whole value, so each match repeats what comes before the name. It offers plain
 * files by itself, unless an option's rule forbids that. */
static const char FISH_MIDDLE[] =
    "    end\n"
    "    set -l typed (commandline -ct | string replace -r -- '^(--[a-z-]+=)?[\\'\"]?' '')\n"
    "    set -l before ''\n"
    "    switch $form\n"
    "        case list\n"
    "            set before (string replace -r -- '[^,]*$' '' \"$typed\")\n"
    "        case keys\n"
    "            set before (string match -r -- '^.*=(?=[^,]*$)' \"$typed\"); or return\n"
    "    end\n"
    "    set -l listed (string split -- , \"$before\")\n"
    "    for name in $names\n"
    "        contains -- (string split -- \\t $name)[1] $listed; or printf '%s\\n' $before$name\n"
    "    end\n"
    "    switch $paths\n"
    "        case folders\n"
    "            __fish_complete_directories \"$typed\"\n"
    "        case commands\n"
    "            set before (string replace -r -- '[^ ]*$' '' \"$typed\")\n"
    "            for word in (complete -C \"$typed\")\n"
    "                printf '%s\\n' $before$word\n"
    "            end\n"
    "        case captures\n"
    "            set -l start (string unescape -- \"$typed\" | string replace -rf '^@' ''); or "
    "return\n"
    "            for file in $start*\n"
    "                test -d $file; and echo @$file/; or echo @$file\n"
    "            end\n"
    "    end\n"
    "end\n"
    "\n"
    "complete -c ticklab -e\n";

static void add_quoted_for_fish(Text *out, const char *text) {
    text_add(out, "'");
    text_add_escaped(out, text, "'\\", '\\');
    text_add(out, "'");
}

static void write_fish_case(Text *out, const Entry *entry) {
    text_format(out, "        case %s\n            set names", entry->option);
    for (size_t i = 0; i < entry->names.count; i++) {
        const Term *const name = &entry->names.items[i];
        text_format(out, *name->about ? " \\\n                %s\\t" : " %s\\t", name->word);
        add_quoted_for_fish(out, name->about);
    }
    text_add(out, "\n");
}

static void write_fish_rule(Text *out, const Entry *entry) {
    text_add(out, "complete -c ticklab");
    if (is_option(entry)) {
        text_format(out, " -l %s -d ", entry->option);
        add_quoted_for_fish(out, entry->help);
        text_add(out, !entry->values ? "" : strcmp(entry->paths, "files") == 0 ? " -r" : " -x");
    }
    if (entry->values) {
        text_format(out, " -a '(__ticklab_value %s %s %s)'", entry->option, entry->form,
                    entry->paths);
    }
    text_add(out, "\n");
}

static void write_fish(Text *out, const Entries *entries) {
    text_add(out, FISH_HEAD);
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].names.count > 0) {
            write_fish_case(out, &entries->items[i]);
        }
    }
    text_add(out, FISH_MIDDLE);
    for (size_t i = 0; i < entries->count; i++) {
        write_fish_rule(out, &entries->items[i]);
    }
}

void completion_write(Text *out, Shell shell, const Catalog *catalog) {
    Arena arena = {0};
    const Entries entries = list_entries(catalog, &arena);
    if (shell == SHELL_BASH) {
        write_bash(out, &entries);
    } else if (shell == SHELL_ZSH) {
        write_zsh(out, &entries);
    } else {
        write_fish(out, &entries);
    }
    for (size_t i = 0; i < entries.count; i++) {
        free(entries.items[i].names.items);
    }
    free(entries.items);
    arena_free(&arena);
}
