# From a story's first sentence to its headline: make -C recipes/headlines [TARGET]
#
# GENTOOL_DATA must hold reuters/sgm.tar.bz2, the SGML files of Reuters-21578 (Reuters, Carnegie
# Group and David Lewis; for research only). Set STORIES to use reuters21578.tar.gz as published,
# at kdd.ics.uci.edu/databases/reuters21578.
#
#   (none)  the Transformer, with copying
#   window  Rush, Chopra and Weston's feed-forward decoder, without copying
#   prefix  the first words of each sentence

STORIES ?= $(call data,reuters/sgm.tar.bz2)
METRICS := rouge
VARIANTS := window prefix
SIZE ?= --steps 600 --batch-tokens 4096 --width 128
TRAIN := $(SIZE) --layers 2
TRAIN.window := $(SIZE) --arch window --no-copy

include ../seq2seq.mk

out/data/%.jsonl: | out/data
	$(PREPROCESS) reuters --split $* $(STORIES) > $@
