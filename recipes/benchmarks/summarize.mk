# The oracle's speed, and sumy's ROUGE: make -C recipes/benchmarks summarize sumy-rouge
#
# GENTOOL_DATA must hold the CNN/DailyMail test stories, as for ../cnndm-extract.

SUMY_METHODS := luhn sum_basic lex_rank lsa reduction text_rank

.PHONY: summarize sumy-rouge

summarize: summarize.py out/stories.jsonl
	$(LAUNCH) $(PYTHON) $^ | tee out/summarize.json

sumy-rouge: $(SUMY_METHODS:%=out/sumy-%.json)

out/sumy-%.json: summarize_sumy.py $(SUMY) out/stories.jsonl
	$(SUMY) $< $* out/stories.jsonl | $(GENTOOL) score rouge | tee $@

$(SUMY):
	$(PYTHON) -m venv out/sumy
	$@ -m pip install --quiet sumy==0.13.0 numpy

out/stories.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from cnndm $(call data,cnndm/test.jsonl) > $@
