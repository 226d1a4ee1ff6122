# The Harvard system for E2E restaurant descriptions: make -C recipes/e2e-seq2seq [TARGET]
#
# GENTOOL_DATA must hold e2e/{trainset,devset,testset_w_refs}.csv, plain or as NAME.gz, from
# github.com/tuetschek/e2e-dataset (Novikova, Dušek and Rieser, 2017; CC BY-SA 4.0).
#
#   (none)   the Transformer, with copying
#   lstm     the LSTM with attention and copying
#   experts  that LSTM with three experts, each scored in out/experts/K/

METRICS := bleu nist coco-rouge cider --lowercase
VARIANTS := lstm
SIZE ?= --steps 800 --batch-tokens 4096 --width 128 --vocabulary 1000
TRAIN := $(SIZE) --layers 2
TRAIN.lstm := $(SIZE) --arch attention
TRAIN.experts := $(TRAIN.lstm) --experts 3
DECODE := --length-penalty 0.5

include ../seq2seq.mk

FILE.train := trainset
FILE.valid := devset
FILE.test := testset_w_refs

out/data/%.jsonl: | out/data
	$(PREPROCESS) e2e $(call data,e2e/$(FILE.$*).csv) > $@

.PHONY: experts
experts: $(foreach k,1 2 3,out/experts/$k/scores.json)

out/experts/%/test.jsonl: out/data/test.jsonl out/experts/model
	mkdir -p $(@D)
	$(TRANSLATE) --model out/experts/model --expert $* $(DECODE) $< > $@
