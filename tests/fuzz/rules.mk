# make fuzz         each parser under libFuzzer with ASan and UBSan, for FUZZ_SECONDS each
# make fuzz-scene   one of them; the others are named after their files here
#
# This needs clang with its runtime libraries (on Debian, libclang-rt-dev). What the fuzzer learns
# stays in build/fuzz/corpus, and an input that fails is saved in build/fuzz.

FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzzer.c,%,$(sort $(wildcard tests/fuzz/*_fuzzer.c)))
FUZZ_RUNS := $(FUZZ_NAMES:%=fuzz-%)

fuzz: $(FUZZ_RUNS)

fuzzers:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=fuzzer-no-link $(SANITIZE)' \
		$(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/%_fuzzer)

$(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/%_fuzzer): %: %.o $(LIBRARY)
	$(call brief,LD,$@) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

FUZZ_SEEDS = tests/fuzz/seeds/$*
fuzz-scene: FUZZ_SEEDS += tests/formats scenes
fuzz-saving: FUZZ_SEEDS = tests/fuzz/seeds/scene tests/formats scenes

$(FUZZ_RUNS): fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/tests/fuzz/$*_fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=4096 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- \
		$(FUZZ_BUILD)/corpus/$* $(FUZZ_SEEDS)

.PHONY: fuzz fuzzers $(FUZZ_RUNS)
