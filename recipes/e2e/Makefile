# The template model on the E2E restaurant descriptions: make -C recipes/e2e [TARGET]
#
# GENTOOL_DATA must hold e2e/{trainset,devset,testset_w_refs}.csv, plain or as NAME.gz, from
# github.com/tuetschek/e2e-dataset (Novikova, Dušek and Rieser, 2017; CC BY-SA 4.0).
#
#   (none)        train, and score the model's own choice of words
#   templates     the best of the model's 100 templates, completed
#   extracted     the best of the 100 that `templates-extract` finds
#   states        those again, held to their exact states
#   pairs         every template on every test table
#   small         a model trained on 300 rows
#   substitution  the nearest training text, with its values swapped
#   bundle        make out/model the package's bundled model

STEPS ?= 1800
# Some spare templates, to replace those that read badly. Another machine's model may have others.
TRAIN_OPTIONS := --top 160
AFTER_TRAINING = $(PYTHON) curate.py $@ rejected.tsv
METRICS := bleu nist coco-rouge cider
BUNDLED := ../../gentool/storage/bundled/e2e

include ../templates.mk

.PHONY: templates extracted states pairs small bundle
templates extracted states pairs small: %: out/%/scores.json

out/data/train.jsonl: | out/data
	$(GENTOOL) preprocess --from e2e $(call data,e2e/trainset.csv) > $@

out/data/valid.jsonl: | out/data
	$(GENTOOL) preprocess --from e2e $(call data,e2e/devset.csv) > $@

out/data/test.jsonl: | out/data
	$(GENTOOL) preprocess --from e2e $(call data,e2e/testset_w_refs.csv) > $@

out/templates/test.jsonl: out/data/test.jsonl out/model
	mkdir -p $(@D)
	$(GENTOOL) info --model out/model --templates \
		| $(GENERATE) --model out/model --templates - --complete $< > $@

out/extracted/templates.jsonl: out/data/train.jsonl out/model
	mkdir -p $(@D)
	$(GENTOOL) segment-hsmm --model out/model $< | $(GENTOOL) templates-extract --top 100 > $@

out/extracted/test.jsonl: out/data/test.jsonl out/extracted/templates.jsonl
	$(GENERATE) --model out/model --templates $(word 2,$^) $< > $@

out/states/test.jsonl: out/data/test.jsonl out/extracted/templates.jsonl
	mkdir -p $(@D)
	$(GENERATE) --model out/model --templates $(word 2,$^) --follow states $< > $@

out/pairs/tables.jsonl: out/data/test.jsonl pairs.py
	mkdir -p $(@D)
	$(PYTHON) pairs.py make $< > $@

out/pairs/test.jsonl: out/pairs/tables.jsonl out/model
	$(GENERATE) --model out/model $< > $@

out/pairs/complete.jsonl: out/pairs/tables.jsonl out/model
	$(GENERATE) --model out/model --complete $< > $@

out/pairs/scores.json: out/pairs/test.jsonl out/pairs/complete.jsonl pairs.py
	$(PYTHON) pairs.py measure out/model $(wordlist 1,2,$^) | tee $@

out/small/model: out/data/train.jsonl rows.py
	mkdir -p $(@D)
	$(PYTHON) rows.py 300 $< | $(LAUNCH) $(GENTOOL) train hsmm --out $@

out/small/test.jsonl: out/data/test.jsonl out/small/model
	$(GENERATE) --model out/small/model $< > $@

bundle: out/model
	rm -rf $(BUNDLED)
	cp -r $< $(BUNDLED)
	rm $(BUNDLED)/metrics.jsonl $(BUNDLED)/run.json
