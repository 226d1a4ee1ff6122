# Shortening a sentence: make -C recipes/compression [TARGET]
#
# GENTOOL_DATA must hold compression/{train,val,test}.tsv, plain or compressed: on each line a
# sentence, a tab and its compression. They come from Filippova and Altun (2013), at
# github.com/google-research-datasets/sentence-compression. Set PUBLISHED to that repository's
# data/ folder to read the authors' own files, which are cased and keep their digits.
#
#   (none)  the Transformer, with copying
#   window  Rush, Chopra and Weston's feed-forward decoder, without copying
#   prefix  the first words of each sentence

METRICS := rouge
VARIANTS := window prefix
SIZE ?= --batch-tokens 4096 --width 128 --vocabulary 4000
TRAIN := $(SIZE) --steps 1300 --layers 2
TRAIN.window := $(SIZE) --steps 600 --arch window --no-copy

include ../seq2seq.mk

out/data/valid.jsonl: out/data/val.jsonl
	awk 'NR % 40 == 0' $< > $@

ifdef PUBLISHED
PARTS.train := $(foreach n,01 02 03 04 05 06 07 08 09,sent-comp.train$n.json.gz)
PARTS.val := sent-comp.train10.json.gz
PARTS.test := comp-data.eval.json.gz

out/data/%.jsonl: published.py | out/data
	$(PYTHON) $< $(addprefix $(PUBLISHED)/,$(PARTS.$*)) > $@
else
out/data/%.jsonl: | out/data
	$(PREPROCESS) tsv $(call data,compression/$*.tsv) > $@
endif
