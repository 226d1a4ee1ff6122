# Handwritten formulas to LaTeX: make -C recipes/crohme [2013] [real]
#
# GENTOOL_DATA must hold crohme/{train,test2013,test2014}.inkml.tar.bz2, from the CROHME
# competition (non-commercial), and crohme/test2014-tokens.txt, lines of a file's name, a tab and
# its tokens. Set TRAIN_INK, INK_2013 and INK_2014 to use unpacked folders. It needs no TeX.

PRETRAINING_STEPS ?= 9600
TUNING_STEPS ?= 2400
REMIXES ?= 50000
TRAIN_INK ?= $(call data,crohme/train.inkml.tar.bz2)
INK_2013 ?= $(call data,crohme/test2013.inkml.tar.bz2)
INK_2014 ?= $(call data,crohme/test2014.inkml.tar.bz2)

METRICS := exact edit bleu --tokenize none
TRAIN := --init out/pretrained/model --steps $(TUNING_STEPS) --learning-rate 0.0003 --dropout 0.1
VARIANTS := real 2013
# No synthetic pretraining, for as many steps in all.
TRAIN.real := --steps $$(($(PRETRAINING_STEPS) + $(TUNING_STEPS)))

PAIRS := out/data/even.jsonl

include ../seq2seq.mk

IMAGES := --images out/data/images

out/model: out/pretrained/model

out/pretrained/model: out/data/mixed.jsonl out/data/valid.jsonl
	mkdir -p $(@D)
	$(TRAIN_ON) --steps $(PRETRAINING_STEPS)

out/2013/test.jsonl: out/model
	mkdir -p $(@D)
	$(PREPROCESS) inkml $(INK_2013) $(IMAGES) | $(TRANSLATE) --model $< > $@

out/data/test.jsonl: retarget.py | out/data
	$(PREPROCESS) inkml $(INK_2014) $(IMAGES) | $(PYTHON) $< $(call data,crohme/test2014-tokens.txt) > $@

# Two of the files are not valid XML.
out/data/all.jsonl: | out/data
	$(PREPROCESS) inkml $(TRAIN_INK) $(IMAGES) --on-error keep --max-errors 2 > $@

out/data/train.jsonl out/data/valid.jsonl: out/data/%.jsonl: out/data/all.jsonl split.py
	$(PYTHON) split.py $* < $< | shuf --random-source=$< > $@

out/data/synthetic.jsonl: out/data/train.jsonl
	$(PYTHON) symbols.py $(TRAIN_INK) out/data/ink < $<
	$(PYTHON) ../formulas.py < $< | $(PREPROCESS) latex --handwriting out/data/ink --remix $(REMIXES) $(IMAGES) > $@

out/data/mixed.jsonl: out/data/train.jsonl out/data/synthetic.jsonl
	cat $^ | shuf --random-source=$< > $@

# Half real. Fine-tuning on the real images alone validates worse.
out/data/even.jsonl: out/data/train.jsonl out/data/synthetic.jsonl
	cat $< <(head -n $$(wc -l < $<) $(word 2,$^)) | shuf --random-source=$< > $@
