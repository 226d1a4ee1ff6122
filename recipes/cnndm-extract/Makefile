# Three-sentence summaries of CNN/DailyMail: make -C recipes/cnndm-extract [no-model bayes pretrained]
#
# GENTOOL_DATA must hold cnndm/{train,val,test}.jsonl, with `article` and `highlights` (Hermann and
# others, 2015). For the full data set, from cs.nyu.edu/~kcho/DMQA or huggingface.co/datasets/
# abisee/cnn_dailymail, set TRAIN, VALID and TEST to files that `preprocess --from cnndm` reads.

include ../common.mk

TRAIN ?= $(call data,cnndm/train.jsonl)
VALID ?= $(call data,cnndm/val.jsonl)
TEST ?= $(call data,cnndm/test.jsonl)
STEPS ?= 1000
PRETRAINED_STEPS ?= 320
ENCODER ?= sentence-transformers/all-MiniLM-L6-v2

METHODS := central lead luhn oracle
LEARN = $(LAUNCH) $(GENTOOL) train extractor $< --valid $(word 2,$^) --out $@
DATA := out/data/train.jsonl out/data/valid.jsonl

.PHONY: all no-model bayes pretrained

all: out/scores.json
bayes pretrained: %: out/%/scores.json
no-model: $(foreach name,$(METHODS) luhn-tfidf luhn-bm25 shuffled-central shuffled-lead,out/$(name)/scores.json)

%/scores.json: %/test.jsonl
	$(GENTOOL) score rouge $< | tee $@

out/model: $(DATA)
	$(LEARN) --steps $(STEPS)

out/pretrained/model: out/data/train.jsonl out/data/few.jsonl | out/pretrained
	$(LEARN) --steps $(PRETRAINED_STEPS) --encoder $(ENCODER)

out/bayes/model: $(DATA) | out/bayes
	$(LEARN) --arch bayes

out/test.jsonl out/bayes/test.jsonl out/pretrained/test.jsonl: %/test.jsonl: %/model out/data/test.jsonl
	$(LAUNCH) $(GENTOOL) summarize-extract --model $^ > $@

$(METHODS:%=out/%/test.jsonl): out/%/test.jsonl: out/data/test.jsonl
	mkdir -p $(@D)
	$(GENTOOL) summarize-extract --method $* $< > $@

out/luhn-%/test.jsonl: out/data/test.jsonl
	mkdir -p $(@D)
	$(GENTOOL) summarize-extract --method luhn --weights $* $< > $@

out/shuffled-%/test.jsonl: shuffle.py out/data/test.jsonl
	mkdir -p $(@D)
	$(PYTHON) $< < out/data/test.jsonl | $(GENTOOL) summarize-extract --method $* > $@

out/data/train.jsonl: | out/data
	$(GENTOOL) preprocess --from cnndm $(TRAIN) > $@

out/data/valid.jsonl: | out/data
	$(GENTOOL) preprocess --from cnndm $(VALID) | sed -n 1,128p > $@

# A short run with a slow encoder would otherwise spend much of its time validating.
out/data/few.jsonl: out/data/valid.jsonl
	sed -n 1,32p $< > $@

out/data/test.jsonl: | out/data
	$(GENTOOL) preprocess --from cnndm $(TEST) > $@

out/data out/bayes out/pretrained:
	mkdir -p $@
