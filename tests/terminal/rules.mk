# make bench-classroom   30 kiosks at once, on each of CLASSROOM_SCENES; part of `make bench`

CLASSROOM_SCENES ?= welcome 'welcome --glyphs=blocks' galton ball-pit

bench: bench-classroom

bench-classroom: $(PROGRAM)
	@TICKLAB='$(abspath $(PROGRAM))' PYTHONPATH=tests $(PYTHON) -B tests/bench/classroom.py \
		$(CLASSROOM_SCENES)

.PHONY: bench bench-classroom
