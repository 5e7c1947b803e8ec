# make bench-classroom   30 kiosks at once, on each of CLASSROOM_SCENES; part of `make bench`
# make bench-hosting     one host and up to 100 viewers; part of `make bench`

CLASSROOM_SCENES ?= welcome 'welcome --glyphs=blocks' galton ball-pit

bench: bench-classroom

bench-classroom: $(PROGRAM)
	@TICKLAB='$(abspath $(PROGRAM))' PYTHONPATH=tests $(PYTHON) -B tests/bench/classroom.py \
		$(CLASSROOM_SCENES)

HOSTING = TICKLAB='$(abspath $(PROGRAM))' PYTHONPATH=tests $(PYTHON) -B tests/bench/hosting.py

bench: bench-hosting

bench-hosting: $(PROGRAM)
	@$(HOSTING) 100 stutter
	@$(HOSTING) 100 ball-pit
	@$(HOSTING) 30 ssh stutter

.PHONY: bench bench-classroom bench-hosting
