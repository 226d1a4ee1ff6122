# The template model on Wikipedia's biographies: make -C recipes/wikibio [substitution]
#
# GENTOOL_DATA must hold wikibio/{train,valid,test}.box, each beside its .summary or, as published,
# its .sent and .nb, from github.com/DavidGrangier/wikipedia-biography-dataset (Lebret, Grangier and
# Auli, 2016; CC BY-SA). STEPS suits a few hundred biographies; raise it for more.

STEPS ?= 600
METRICS := bleu nist

include ../templates.mk

out/data/%.jsonl: | out/data
	$(GENTOOL) preprocess --from wikibio $(call data,wikibio/$*.box) > $@
