# Reading printed formulas, with the model of ../im2latex.

.PHONY: formulas

formulas: formulas.py
	$(MAKE) -C ../im2latex out/model out/data/test.jsonl
	$(LAUNCH) $(PYTHON) $< ../im2latex/out/model ../im2latex/out/data/test.jsonl
