# How fast a page of 10,000 template records is written, opened and scrolled. It needs chromium.

.PHONY: view
view: view.py out/view.jsonl
	$(LAUNCH) $(PYTHON) $^ | tee out/view.json

out/view.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from e2e $(call data,e2e/trainset.csv) | $(GENTOOL) segment-hsmm \
		| sed -n 1,10000p > $@
