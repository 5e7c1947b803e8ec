# The checks behind `make lint`. FILES narrows those that read C code:
#     make -j2 lint-tidy FILES='src/term/*'

FILES = scenes/loops/*.c include/ticklab/*/*.h src/*/*.[ch] src/*/*/*.[ch] tests/*/*.[ch]
LINTED := $(filter %.c %.h,$(sort $(wildcard $(FILES))))
# Headers are checked through the files that include them.
# The benchmarks' adapter can be compiled only where BOX2D names an installed Box2D 3.
LINTED_UNITS := $(filter-out $(if $(BOX2D),,tests/bench/peer_box2d.c),$(filter %.c,$(LINTED)))
LINT_FLAGS = $(LANGUAGE) $(CURSES_CFLAGS) $(CMOCKA_CFLAGS) $(BOX2D:%=-isystem %/include)

TIDY_CHECKS := $(LINTED_UNITS:%=lint-tidy/%)
GCC_CHECKS := $(LINTED_UNITS:%=lint-gcc/%)
CLANG_CHECKS := $(LINTED_UNITS:%=lint-clang/%)
LINTS := lint-format lint-includes lint-python lint-js lint-lua lint-man lint-gcc lint-clang lint-tidy

lint: $(LINTS)
lint-tidy: $(TIDY_CHECKS)
lint-gcc: $(GCC_CHECKS)
lint-clang: $(CLANG_CHECKS)

format:
	@clang-format -i $(LINTED)

lint-format:
	@clang-format --dry-run --Werror $(LINTED)

lint-includes:
	@$(PYTHON) -B .ci/check_includes.py
	@$(PYTHON) -B .ci/check_rings.py .

# The listed files are older than these checks. The list only ever gets shorter.
PYTHON_FILES = $(filter-out $(shell cat .ci/unlinted-python.txt), \
	$(shell find .ci src scenes tests -name '*.py'))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

lint-python:
	@flake8 $(PYTHON_FILES)
	@mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy $(TYPED_FILES)

# Only Debian's own Node.js looks for Debian's modules without being told to.
lint-js:
	@NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix scenes/loops/*.js

lint-lua:
	@luacheck --quiet --no-color --formatter plain scenes/loops/*.lua

lint-man:
	@mandoc -T lint -W warning $(MANUALS) < /dev/null

# The analyser's usual budget of paths for a function would take most of CI's time.
ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=30000

# Without carets, clang-tidy does not count aloud what it has ignored in system headers.
$(TIDY_CHECKS): lint-tidy/%:
	@clang-tidy --quiet $* -- $(LINT_FLAGS) $(ANALYSER_BUDGET) -fno-caret-diagnostics

# Some of gcc's warnings come from the optimiser, so it has to run. Only gcc is asked about floats
# that become doubles, because clang counts every NAN and INFINITY among them.
$(GCC_CHECKS): lint-gcc/%:
	@gcc $(LINT_FLAGS) $(WARNINGS) -Wdouble-promotion -Werror -O2 -S -o /dev/null $*

$(CLANG_CHECKS): lint-clang/%:
	@clang $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only $*

.PHONY: lint format $(LINTS) $(TIDY_CHECKS) $(GCC_CHECKS) $(CLANG_CHECKS)
