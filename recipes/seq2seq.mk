# What the recipes of `train seq2seq` share. Each makes out/data/{train,valid,test}.jsonl and sets:
#
#   METRICS             for `score`
#   TRAIN, DECODE       options of `train seq2seq` and `translate`, for out/model
#   PAIRS               what out/model learns from, if not out/data/train.jsonl
#   VARIANTS            further targets, each made in out/NAME/
#   TRAIN.NAME          a variant's options, in place of TRAIN
#   DECODE.NAME         a variant's options, in place of DECODE, if it needs others

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

PREPROCESS := $(GENTOOL) preprocess --from
TRAIN_ON = $(LAUNCH) $(GENTOOL) train seq2seq $< --valid $(word 2,$^) --out $@
TRANSLATE := $(LAUNCH) $(GENTOOL) translate
SCORE = $(GENTOOL) score $(METRICS) $< | tee $@

out/scores.json: out/test.jsonl
	$(SCORE)

out/test.jsonl: out/data/test.jsonl out/model
	$(TRANSLATE) --model out/model $(DECODE) $< > $@

out/model: $(or $(PAIRS),out/data/train.jsonl) out/data/valid.jsonl
	$(TRAIN_ON) $(TRAIN)

.PHONY: $(VARIANTS)
$(VARIANTS): %: out/%/scores.json

out/%/scores.json: out/%/test.jsonl
	$(SCORE)

out/%/test.jsonl: out/data/test.jsonl out/%/model
	$(TRANSLATE) --model $(@D)/model $(or $(DECODE.$*),$(DECODE)) $< > $@

out/%/model: out/data/train.jsonl out/data/valid.jsonl
	mkdir -p $(@D)
	$(TRAIN_ON) $(TRAIN.$*)

out/prefix/test.jsonl: out/data/valid.jsonl out/data/test.jsonl
	mkdir -p $(@D)
	$(PYTHON) $(RECIPES)prefix.py $^ > $@

out/data:
	mkdir -p $@
