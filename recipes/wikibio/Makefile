# Wikipedia's biographies: make -C recipes/wikibio [substitution] [table]
#
# GENTOOL_DATA must hold wikibio/{train,valid,test}.box, each beside its .summary or, as published,
# its .sent and .nb, from github.com/DavidGrangier/wikipedia-biography-dataset (Lebret, Grangier and
# Auli, 2016; CC BY-SA). The steps suit a few hundred biographies; raise them for more.
#
# The default is the template model. `table` prints it beside that paper's baselines: Kneser-Ney,
# and the window decoder conditioned on the table's fields, or on its fields and words.

STEPS ?= 600
WINDOW_STEPS ?= 600
METRICS := bleu nist rouge

include ../templates.mk

BASELINES := ngram fields words

.PHONY: table

table: table.py $(BASELINES:%=out/%/scores.json) out/scores.json
	$(PYTHON) $^

out/data/%.jsonl: | out/data
	$(GENTOOL) preprocess --from wikibio $(call data,wikibio/$*.box) > $@

out/ngram/model: out/data/train.jsonl out/data/valid.jsonl
	mkdir -p $(@D)
	$(LAUNCH) $(GENTOOL) train ngram $< --valid $(word 2,$^) --out $@

out/fields/model out/words/model: out/%/model: out/data/train.jsonl out/data/valid.jsonl
	mkdir -p $(@D)
	$(LAUNCH) $(GENTOOL) train seq2seq $< --valid $(word 2,$^) --arch window --condition $* \
		--steps $(WINDOW_STEPS) --out $@

$(BASELINES:%=out/%/test.jsonl): out/%/test.jsonl: out/data/test.jsonl out/%/model
	$(LAUNCH) $(GENTOOL) translate --model $(word 2,$^) --on-error keep $< > $@
