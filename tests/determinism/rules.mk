# make hashes       holds this build against the pinned hashes, with each set of vector kernels
# make determinism  does so for several compilers, optimisation levels and processors
# make pin          pins the hashes anew, after a scene or the physics has changed on purpose
#
# Once a revision of the engine is released, its hashes may change only where a scene has.

HASHER := $(BUILD)/tests/determinism/hashes
HASHED_FOLDERS := base text loop listing physics scene guest lane net measure sim
HASHER_SOURCES := $(foreach folder,$(HASHED_FOLDERS),$(filter src/$(folder)/%,$(SOURCES)))
HASHED_SCENES := $(SCENES) $(sort $(wildcard tests/determinism/*.scene))
PINNED := tests/determinism/hashes.txt
# What runs a program that was built for another processor.
EMULATOR ?=

$(HASHER): $(HASHER).o $(HASHER_SOURCES:%.c=$(BUILD)/%.o)
	$(call brief,LD,$@) $(LINK) -o $@ $^ $(SYSTEM_LIBS)

hashes: $(HASHER)
	@sets=$$($(EMULATOR) $< --kernels) && for set in $$sets; do \
		$(EMULATOR) $< $$set $(HASHED_SCENES) | diff $(PINNED) - || \
			{ echo "$(CC) $(CFLAGS), $$set kernels: the hashes differ" >&2; exit 1; }; \
		echo "$(CC) $(CFLAGS), $$set kernels: $(words $(HASHED_SCENES)) scenes as pinned"; \
	done

determinism:
	@bash tests/determinism/check.sh

pin: $(HASHER)
	$< portable $(HASHED_SCENES) > $(BUILD)/hashes.txt && mv $(BUILD)/hashes.txt $(PINNED)

.PHONY: hashes determinism pin
