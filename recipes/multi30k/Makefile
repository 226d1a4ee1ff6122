# German to English on Multi30k: make -C recipes/multi30k [compare]
#
# GENTOOL_DATA must hold multi30k/{train,val,test_2016_flickr}.{de,en}, plain or compressed, from
# data/task1/raw of https://github.com/multi30k/dataset. The data is for non-commercial use.

METRICS := bleu chrf

VARIANTS := transformer attention rnn
$(foreach arch,$(VARIANTS),$(eval TRAIN.$(arch) := --arch $(arch) --epochs 1))

include ../seq2seq.mk

.PHONY: compare
compare: $(VARIANTS)
	grep -o '"bleu": [0-9.]*' $(VARIANTS:%=out/%/scores.json)

NAME.train := train
NAME.valid := val
NAME.test := test_2016_flickr

out/data/%.jsonl: | out/data
	$(PREPROCESS) parallel $(foreach side,de en,$(call data,multi30k/$(NAME.$*).$(side))) > $@
