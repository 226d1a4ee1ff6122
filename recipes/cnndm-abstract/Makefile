# Summaries of CNN/Daily Mail stories, written word by word: make -C recipes/cnndm-abstract [TARGET]
#
# GENTOOL_DATA must hold cnndm/{train,val,test}.jsonl, plain or compressed, with `article` and
# `highlights` (Hermann and others, 2015). For the data set as published, set STORIES to
# cnn_stories.tgz and dailymail_stories.tgz (cs.nyu.edu/~kcho/DMQA), and URLS to the url_lists/
# folder of github.com/abisee/cnn-dailymail.
#
# The models are small and read 200 tokens. Set SIZE to train larger ones.
#
#   (none)    copying and coverage, with repeated trigrams blocked
#   coverage  that model without the blocking
#   copy      copying alone, without the blocking
#   plain     neither
#   repeats   how much those three repeat themselves
#   bart      facebook/bart-large-cnn, on every 90th test story

METRICS := rouge
VARIANTS := coverage copy plain bart
SIZE ?= --steps 800 --batch-tokens 4096 --arch attention --width 128 --vocabulary 4000 --max-source 200
TRAIN := $(SIZE) --copy --coverage
TRAIN.copy := $(SIZE) --copy
TRAIN.plain := $(SIZE) --no-copy
UNBLOCKED := --truncate --min-length 65
DECODE := $(UNBLOCKED) --block-ngrams 3
DECODE.copy := $(UNBLOCKED)
DECODE.plain := $(UNBLOCKED)
EVERY ?= 90

include ../seq2seq.mk

out/data/valid.jsonl: out/data/val.jsonl
	awk 'NR % 10 == 0' $< > $@

out/data/%.jsonl: | out/data
ifdef STORIES
	$(PREPROCESS) cnndm $(STORIES) --urls $(URLS)/all_$*.txt > $@
else
	$(PREPROCESS) cnndm $(call data,cnndm/$*.jsonl) > $@
endif

out/coverage/test.jsonl: out/data/test.jsonl out/model
	mkdir -p $(@D)
	$(TRANSLATE) --model out/model $(UNBLOCKED) $< > $@

out/bart/test.jsonl: out/data/test.jsonl
	mkdir -p $(@D)
	awk 'NR % $(EVERY) == 1 % $(EVERY)' $< | $(TRANSLATE) --model facebook/bart-large-cnn --truncate > $@

.PHONY: repeats
repeats: out/plain/repeats.json out/copy/repeats.json out/coverage/repeats.json

out/%/repeats.json: out/%/test.jsonl repeats.py
	$(PYTHON) repeats.py $< | tee $@
