# make bench           every benchmark; README.md beside this file has the method and the figures
# make bench-physics   the engine beside Box2D 2.4 (needs g++ and libbox2d-dev)
# make bench-draw      drawing 10,000 bodies, and the bytes of a frame in each look
# make bench-logic     a statement of a scene's rules
# make bench-sweeps    many short runs, and long ones on two cores

BENCH_RUNS ?= 5
PEER := $(BUILD)/tests/bench/peer

$(PEER): $(PEER).o tests/bench/peer_box2d.cpp tests/bench/peer.h $(LIBRARY)
	$(call brief,CXX,$@) $(CXX) -O2 -Iinclude $(LDFLAGS) -o $@ $(filter-out %.h,$^) -lbox2d $(LIBS)

bench: bench-physics

bench-physics: $(PROGRAM) $(PEER)
	@$(PYTHON) -B tests/bench/physics.py $^ $(BENCH_RUNS)

$(BUILD)/tests/bench/draw: %: %.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -o $@ $^ $(LIBS)

bench: bench-draw

bench-draw: $(BUILD)/tests/bench/draw
	@$< < tests/bench/scenes/balls-10k.scene
	@for name in welcome ball-pit car; do \
		TERM=xterm-256color LC_ALL=C.UTF-8 $< $$name < scenes/$$name.scene || exit; \
	done

bench: bench-logic

bench-logic: $(PROGRAM)
	@$(PYTHON) -B tests/bench/logic.py $<

bench: bench-sweeps

bench-sweeps: $(PROGRAM)
	@$(PYTHON) -B tests/bench/sweeps.py $<

.PHONY: bench bench-physics bench-draw bench-logic bench-sweeps
