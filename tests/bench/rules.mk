# make bench           every benchmark; README.md beside this file has the method and the figures
# make bench-physics   the engine; with BOX2D=PREFIX, also beside the Box2D 3 installed there
# make bench-draw      drawing bodies, links and scenery, and the bytes of a frame in each look
# make bench-rollback  going back 8 ticks in every frame, and what a checkpoint allocates
# make bench-logic     a statement of a scene's rules
# make bench-sweeps    many short runs, and long ones on two cores
# make bench-testing   traces, suites, --game and --shrink

BENCH_RUNS ?= 5
BOX2D ?=
PEER := $(if $(BOX2D),$(BUILD)/tests/bench/peer)

# It is linked every time, since BOX2D may name another one.
$(BUILD)/tests/bench/peer: %: %.o tests/bench/peer_box2d.c $(LIBRARY) FORCE
	@test -f '$(BOX2D)/include/box2d/box2d.h' || \
		{ echo 'BOX2D=$(BOX2D): there is no include/box2d/box2d.h in it' >&2; exit 2; }
	$(call brief,LD,$@) $(LINK) $(LANGUAGE) $(WARNINGS) -isystem '$(BOX2D)/include' -o $@ \
		$(filter-out FORCE,$^) -L'$(BOX2D)/lib' -Wl,-rpath,'$(abspath $(BOX2D))/lib' -lbox2d $(LIBS)

bench: bench-physics

bench-physics: $(PROGRAM) $(PEER)
	@$(PYTHON) -B tests/bench/physics.py $(PROGRAM) $(BENCH_RUNS) $(PEER)

$(BUILD)/tests/bench/draw: %: %.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -o $@ $^ $(LIBS)

bench: bench-draw

bench-draw: $(BUILD)/tests/bench/draw
	@$< < tests/bench/scenes/balls-10k.scene
	@$< --contents
	@for name in welcome ball-pit car; do \
		TERM=xterm-256color LC_ALL=C.UTF-8 $< $$name < scenes/$$name.scene || exit; \
	done

# The linker sends the library's allocations through the benchmark, which counts them.
$(BUILD)/tests/bench/rollback: %: %.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -o $@ $^ $(LIBS)

bench: bench-rollback

bench-rollback: $(BUILD)/tests/bench/rollback
	@$<

bench: bench-logic

bench-logic: $(PROGRAM)
	@$(PYTHON) -B tests/bench/logic.py $<

bench: bench-sweeps

bench-sweeps: $(PROGRAM)
	@$(PYTHON) -B tests/bench/sweeps.py $<

bench: bench-testing

bench-testing: $(PROGRAM)
	@$(PYTHON) -B tests/bench/testing.py $(abspath $<)

.PHONY: bench bench-physics bench-draw bench-rollback bench-logic bench-sweeps bench-testing
