# make deps run     install what is missing, build, and start the program
# make deps test    the same for the tests
# make install      under PREFIX, staged in DESTDIR; `make uninstall` takes it away again
# make dist         a source tarball in build/
# make picture      the README's moving picture, from the program as it is
# make lint         every check in .ci/lint.mk, which also lists them one by one
# make V=1          shows the full commands

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PYTHON ?= python3
PKG_CONFIG ?= pkg-config

VERSION = $(shell sed -n 's/.*define TICKLAB_VERSION "\(.*\)".*/\1/p' src/app/cli/usage.c)
PROGRAM := $(BUILD)/ticklab
LIBRARY := $(BUILD)/libticklab.a
SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/app/main.c,$(SOURCES)))
SCENES := $(sort $(wildcard scenes/*.scene scenes/lessons/*.scene))
BUILT_IN := $(SCENES) $(sort $(wildcard $(addprefix scenes/loops/*.,c py js lua)))
MANUALS := $(sort $(wildcard man/*.[1-9]))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*_test.c)))
PROGRAM_TESTS := $(sort $(wildcard tests/*/test_*.py))

all: $(PROGRAM)

# Flags. A variable that runs a tool is set with `=`, so that the tool runs only when a recipe needs
# it, which is after `deps` has installed it.

# Homebrew keeps its ncurses off the search path.
BREW_PATH := /opt/homebrew/opt/ncurses/lib/pkgconfig:/usr/local/opt/ncurses/lib/pkgconfig
ASK := PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:$(BREW_PATH)" $(PKG_CONFIG) 2>/dev/null
CURSES_CFLAGS = $(shell $(ASK) --cflags-only-I ncursesw)
CMOCKA_CFLAGS = $(shell $(ASK) --cflags-only-I cmocka)
CMOCKA_LIBS = $(shell $(ASK) --libs cmocka || echo -lcmocka)
# Elsewhere iconv is part of the C library.
SYSTEM_LIBS = -lm $(if $(filter Darwin,$(shell uname -s)),-liconv)
LIBS = $(shell $(ASK) --libs ncursesw || echo -lncursesw) $(SYSTEM_LIBS) $(LDLIBS)

# Strict C hides POSIX unless this asks for it. On the BSDs and macOS, which show it anyway, asking
# would hide the rest, such as SIGWINCH.
FEATURES := $(if $(filter Darwin %BSD DragonFly,$(shell uname -s)),,-D_XOPEN_SOURCE=700)
LANGUAGE := -std=c17 $(FEATURES) -Iinclude -Isrc
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla

# These follow the user's CFLAGS, because the same bits everywhere depend on them. gcc 12's
# vectoriser fuses a multiplication with an addition even under -ffp-contract=off, so on x86 it is
# denied those instructions and elsewhere it is switched off. Vector types are not affected.
ON_X86 = $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine 2>/dev/null))
NO_FUSING = $(if $(ON_X86),-mno-fma -mno-fma4 -mno-avx512f,-fno-tree-vectorize)
EXACT = -ffp-contract=off -fno-fast-math -fno-math-errno $(NO_FUSING)

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) -MMD -MP
# Linking with one of these adds start-up code that flushes tiny numbers to zero.
FLUSHING := -Ofast -ffast-math -funsafe-math-optimizations
LINK = $(CC) $(filter-out $(FLUSHING),$(CFLAGS) $(LDFLAGS)) $(EXACT)

# Packages

GOALS := $(filter-out deps,$(MAKECMDGOALS))
ONLY_BUILDING := $(if $(filter-out all run install uninstall dist picture clean,$(GOALS)),,$(GOALS))
# As an order-only prerequisite, this holds a rule back until the packages are there, under -j too.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

deps:
	@CC='$(CC)' sh .ci/deps.sh build $(if $(ONLY_BUILDING),,test)

# Building

# Put before a command, this prints a short line in its place: $(call brief,CC,$<) cc ...
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
brief = $(if $(filter 1,$(V))$(SILENT),,@printf '  %-7s %s\n' $(1) $(2);)

# Rewrites the target only when the text is new, so that what depends on it is rebuilt only then.
remember = mkdir -p $(@D) && text='$(subst ','\'',$(1))' && \
	{ [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" > $@; }

$(BUILD)/flags: FORCE | $(AFTER_DEPS)
	@$(call remember,$(COMPILE) $(CURSES_CFLAGS) $(LDFLAGS) $(LIBS))

$(BUILD)/source-list: FORCE
	@$(call remember,$(SOURCES))

$(BUILD)/scene-list: FORCE
	@$(call remember,$(BUILT_IN))

$(PROGRAM): $(BUILD)/src/app/main.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -o $@ $^ $(LIBS)

$(LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/builtin_scenes.o $(BUILD)/source-list
	@rm -f $@
	$(call brief,AR,$@) $(AR) rcs $@ $(filter %.o,$^)

$(BUILD)/src/term/%.o: INCLUDES = $(CURSES_CFLAGS)
$(BUILD)/tests/%.o: INCLUDES = $(CMOCKA_CFLAGS)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call brief,CC,$<) $(COMPILE) $(INCLUDES) -c -o $@ $<

$(BUILD)/builtin_scenes.c: src/app/embed-scenes.sh $(BUILT_IN) $(BUILD)/scene-list
	$(call brief,GEN,$@) sh $< $(BUILT_IN) > $@

$(BUILD)/builtin_scenes.o: $(BUILD)/builtin_scenes.c $(BUILD)/flags
	$(call brief,CC,$<) $(COMPILE) -Isrc/app -c -o $@ $<

run: $(PROGRAM)
	@$(PROGRAM) $(ARGS)

picture: $(PROGRAM)
	$(PROGRAM) --headless --seconds 9 --keys 3s=interp,6s=interp --clip man/ticklab.svg welcome > /dev/null

clean:
	rm -rf $(BUILD)

# Tests. TESTS picks some: make test TESTS='build/tests/unit/term_pacer_test tests/cli/test_loop.py'

TESTS = $(UNIT_TESTS) $(PROGRAM_TESTS)
RUN_TESTS = TICKLAB='$(abspath $(PROGRAM))' $(PYTHON) -B tests/run.py

$(UNIT_TESTS): %: %.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -o $@ $^ $(CMOCKA_LIBS) $(LIBS)

test: $(PROGRAM) $(filter $(UNIT_TESTS),$(TESTS))
	@$(RUN_TESTS) $(TESTS)

unit: $(UNIT_TESTS)
	@$(RUN_TESTS) $^

golden: $(PROGRAM)
	@TICKLAB_UPDATE_GOLDEN=1 $(RUN_TESTS) $(filter tests/cli/%,$(PROGRAM_TESTS))

SANITIZE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: | $(AFTER_DEPS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g1 -fno-omit-frame-pointer $(SANITIZE)' test

# Installing

BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
SCENEDIR = $(DATADIR)/ticklab/scenes

# Debian's zsh looks in vendor-completions under /usr, and its fish looks nowhere under /usr/local.
# So where those shells' other folders exist, the scripts go there.
existing = $(shell test -d "$(DESTDIR)$(1)" && echo "$(1)")
USUAL_ZSH_DIR = $(DATADIR)/zsh/site-functions
USUAL_FISH_DIR = $(DATADIR)/fish/vendor_completions.d
LOCAL_FISH_DIR = $(if $(filter /usr/local,$(PREFIX)),$(call existing,/etc/fish/completions))
BASH_COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions
ZSH_COMPLETIONDIR ?= $(or $(call existing,$(DATADIR)/zsh/vendor-completions),$(USUAL_ZSH_DIR))
FISH_COMPLETIONDIR ?= $(or $(LOCAL_FISH_DIR),$(USUAL_FISH_DIR))
COMPLETIONS := $(addprefix $(BUILD)/completion.,bash zsh fish)

$(COMPLETIONS): $(BUILD)/completion.%: $(PROGRAM)
	$(call brief,GEN,$@) $(PROGRAM) --completion $* > $@

# $(call put,MODE,FILE,FOLDER,NAME) installs one file. Folders that exist keep their modes.
put = $(call brief,INSTALL,"$(DESTDIR)$(3)/$(4)") umask 022 && mkdir -p "$(DESTDIR)$(3)" && \
	install -m $(1) $(2) "$(DESTDIR)$(3)/$(4)"

install: $(PROGRAM) $(COMPLETIONS)
	$(call put,755,$(PROGRAM),$(BINDIR),ticklab)
	$(call put,644,$(BUILD)/completion.bash,$(BASH_COMPLETIONDIR),ticklab)
	$(call put,644,$(BUILD)/completion.zsh,$(ZSH_COMPLETIONDIR),_ticklab)
	$(call put,644,$(BUILD)/completion.fish,$(FISH_COMPLETIONDIR),ticklab.fish)
	$(call brief,INSTALL,"$(DESTDIR)$(MANDIR)/man*/ticklab*") umask 022 && \
	for page in $(MANUALS); do \
		section="$(DESTDIR)$(MANDIR)/man$${page##*.}"; \
		mkdir -p "$$section" && install -m 644 $$page "$$section" || exit; \
	done
	$(call brief,INSTALL,"$(DESTDIR)$(SCENEDIR)") umask 022 && \
	mkdir -p "$(DESTDIR)$(SCENEDIR)/lessons" "$(DESTDIR)$(SCENEDIR)/loops" && \
	for file in $(BUILT_IN:scenes/%=%); do \
		install -m 644 scenes/$$file "$(DESTDIR)$(SCENEDIR)/$$file" || exit; \
	done

# $(call remove,FOLDER,NAME) removes one file.
remove = $(call brief,RM,"$(DESTDIR)$(1)/$(2)") rm -f "$(DESTDIR)$(1)/$(2)"

# A shell that was installed after ticklab may have changed the choice of folder, so the usual one
# is cleared too. Scenes that someone has added beside the installed ones stay, with their folders.
uninstall:
	$(call remove,$(BINDIR),ticklab)
	$(call remove,$(BASH_COMPLETIONDIR),ticklab)
	$(call remove,$(ZSH_COMPLETIONDIR),_ticklab) "$(DESTDIR)$(USUAL_ZSH_DIR)/_ticklab"
	$(call remove,$(FISH_COMPLETIONDIR),ticklab.fish) "$(DESTDIR)$(USUAL_FISH_DIR)/ticklab.fish"
	$(call brief,RM,"$(DESTDIR)$(MANDIR)/man*/ticklab*") for page in $(notdir $(MANUALS)); do \
		rm -f "$(DESTDIR)$(MANDIR)/man$${page##*.}/$$page" || exit; \
	done
	$(call brief,RM,"$(DESTDIR)$(SCENEDIR)") for file in $(BUILT_IN:scenes/%=%); do \
		rm -f "$(DESTDIR)$(SCENEDIR)/$$file" || exit; \
	done; \
	for folder in ticklab/scenes/lessons ticklab/scenes/loops ticklab/scenes ticklab; do \
		rmdir "$(DESTDIR)$(DATADIR)/$$folder" 2>/dev/null || true; \
	done

DISTRIBUTED := $(wildcard Makefile README.md src include scenes tests man .ci .clang-* .flake8 .eslintrc.json)
RELEASE = ticklab-$(VERSION)

dist:
	$(call brief,TAR,$(BUILD)/$(RELEASE).tar.gz) rm -rf $(BUILD)/$(RELEASE) && \
	mkdir -p $(BUILD)/$(RELEASE) && cp -R $(DISTRIBUTED) $(BUILD)/$(RELEASE) && \
	tar -C $(BUILD) --exclude=__pycache__ -czf $(BUILD)/$(RELEASE).tar.gz $(RELEASE) && \
	rm -rf $(BUILD)/$(RELEASE)

include .ci/lint.mk
-include $(wildcard tests/*/rules.mk)
-include $(wildcard $(BUILD)/*.d $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d)

.PHONY: all deps run picture clean test unit golden sanitize install uninstall dist FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
