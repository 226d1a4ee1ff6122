# Answering questions: make -C recipes/squad [TARGET]
#
# GENTOOL_DATA must hold squad/{train-v1.1,dev-v1.1,dev-v2.0}.json, plain or compressed, from
# rajpurkar.github.io/SQuAD-explorer (Rajpurkar and others 2016 and 2018, CC BY-SA 4.0).
# Its test sets are secret, so the dev sets are scored; no setting was chosen on them.
#
#   (none)        a reader trained from scratch, on dev 1.1
#   retrieval     how often each method finds a question's paragraph among the 2,067
#
# These read SAMPLE evenly spaced questions; SAMPLE=20000 takes them all:
#
#   encoder                             a reader trained from ENCODER
#   translation                         question and context as the source of `train seq2seq`
#   default-1.1, default-2.0            the default reader, with the given context
#   transformers-1.1, transformers-2.0  the same model in plain transformers, in fp32
#   open                                with retrieved passages in place of the context

include ../common.mk

SAMPLE ?= 1000
ENCODER ?= sentence-transformers/all-MiniLM-L6-v2
SETS := train-v1.1 dev-v1.1 dev-v2.0
VARIANTS := encoder translation open default-1.1 default-2.0 transformers-1.1 transformers-2.0

TRAIN := $(LAUNCH) $(GENTOOL) train
READ := $(LAUNCH) $(GENTOOL) qa-span
RETRIEVE := $(GENTOOL) retrieve --documents out/data/paragraphs.jsonl
ANSWERING.1.1 := --always-answer

out/scores.json: out/test.jsonl
	$(GENTOOL) score squad $< | tee $@

out/test.jsonl: out/data/dev-v1.1.jsonl out/model
	$(READ) --model out/model --always-answer $< > $@

out/model: out/data/train-v1.1.jsonl
	$(TRAIN) reader $< --out $@ --steps 2200

.PHONY: $(VARIANTS) retrieval
$(VARIANTS): %: out/%/scores.json

out/%/scores.json: out/%/test.jsonl
	$(GENTOOL) score squad $< | tee $@

out/encoder/test.jsonl: out/data/dev-v1.1.$(SAMPLE).jsonl out/encoder/model
	$(READ) --model $(@D)/model --always-answer $< > $@

out/encoder/model: out/data/train-v1.1.jsonl
	$(TRAIN) reader $< --out $@ --steps 1300 --encoder $(ENCODER)

out/translation/test.jsonl: out/data/dev-v1.1.$(SAMPLE).jsonl out/translation/model
	$(LAUNCH) $(GENTOOL) translate --model $(@D)/model $< > $@

out/translation/model: out/data/train-v1.1.jsonl
	$(TRAIN) seq2seq $< --out $@ --steps 2500

out/default-%/test.jsonl: out/data/dev-v%.$(SAMPLE).jsonl
	mkdir -p $(@D)
	$(READ) $(ANSWERING.$*) $< > $@

out/transformers-%/test.jsonl: out/data/dev-v%.$(SAMPLE).jsonl
	mkdir -p $(@D)
	$(LAUNCH) $(PYTHON) ../benchmarks/qa_transformers.py $(ANSWERING.$*) < $< > $@

# qa-span ignores the given context of a record that has passages.
out/open/test.jsonl: out/data/dev-v1.1.$(SAMPLE).jsonl out/data/paragraphs.jsonl
	mkdir -p $(@D)
	$(RETRIEVE) $< | $(READ) --always-answer > $@

retrieval: out/data/dev-v1.1.jsonl out/data/paragraphs.jsonl
	for options in "--method bow" "--method tfidf" --no-rerank "--method bm25"; do \
		echo -n "$$options: "; $(RETRIEVE) --top 20 $$options $< | $(PYTHON) recall.py || exit; \
	done

out/data/paragraphs.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from squad --paragraphs $(call data,squad/dev-v1.1.json) > $@

$(SETS:%=out/data/%.$(SAMPLE).jsonl): out/data/%.$(SAMPLE).jsonl: out/data/%.jsonl
	awk -v n=$$(wc -l < $<) 'int(NR * $(SAMPLE) / n) > int((NR - 1) * $(SAMPLE) / n)' $< > $@

$(SETS:%=out/data/%.jsonl): out/data/%.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from squad $(call data,squad/$*.json) > $@
