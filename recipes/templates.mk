# What the recipes of the template model share. Each makes out/data/{train,valid,test}.jsonl.

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

GENERATE := $(LAUNCH) $(GENTOOL) generate --format jsonl --on-error keep
SCORE = $(GENTOOL) score $(METRICS) --lowercase $< | tee $@

.PHONY: substitution

out/scores.json: out/test.jsonl
	$(SCORE)

out/%/scores.json: out/%/test.jsonl
	$(SCORE)

out/data:
	mkdir -p $@

out/model: out/data/train.jsonl out/data/valid.jsonl
	$(LAUNCH) $(GENTOOL) train hsmm $< --valid $(word 2,$^) --steps $(STEPS) $(TRAIN_OPTIONS) --out $@
	$(AFTER_TRAINING)

out/test.jsonl: out/data/test.jsonl out/model
	$(GENERATE) --model out/model $< > $@

substitution: out/substitution/scores.json

out/substitution/test.jsonl: out/data/train.jsonl out/data/test.jsonl
	mkdir -p $(@D)
	$(PYTHON) $(RECIPES)substitution.py $^ > $@
