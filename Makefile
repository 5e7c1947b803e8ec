BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla -Wdouble-promotion
# These follow the user's CFLAGS, because the same bits everywhere depend on them.
EXACT := -ffp-contract=off -fno-fast-math -fno-math-errno
COMPILE = $(CC) -std=c17 -D_XOPEN_SOURCE=700 -Iinclude $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) -MMD -MP

SOURCES := $(wildcard src/*/*.c)
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/app/main.c,$(SOURCES)))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
LIBS = $(shell pkg-config --libs ncursesw) -lm

all: $(BUILD)/ticklab

$(BUILD)/ticklab: $(BUILD)/src/app/main.o $(BUILD)/libticklab.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libticklab.a: $(LIBRARY_OBJECTS) $(BUILD)/builtin_scenes.o
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

SCENES := $(sort $(wildcard scenes/*.scene scenes/lessons/*.scene))

$(BUILD)/builtin_scenes.c: src/app/embed-scenes.sh $(SCENES) scenes
	@mkdir -p $(@D)
	sh src/app/embed-scenes.sh $(SCENES) > $@

$(BUILD)/builtin_scenes.o: $(BUILD)/builtin_scenes.c
	$(COMPILE) -Isrc/app -c -o $@ $<

$(BUILD)/tests/unit/%_test: tests/unit/%_test.c $(BUILD)/libticklab.a
	@mkdir -p $(@D)
	$(COMPILE) -Isrc $(LDFLAGS) -o $@ $< $(BUILD)/libticklab.a -lcmocka $(LIBS)

unit: $(UNIT_TESTS)
	@for test in $^; do $$test || exit 1; done

clean:
	rm -rf $(BUILD)

.PHONY: all unit clean
.DELETE_ON_ERROR:
-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)
