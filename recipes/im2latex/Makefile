# Printed formulas to LaTeX: make -C recipes/im2latex [real] [robustness]
#
# GENTOOL_DATA must hold im2latex/{val,test}-{formulas.txt,images.tar.gz}: parts of im2latex-100k
# (Kanervisto; Deng and others), from im2markup.yuntiandeng.com/data. The first is trained on, less
# its last 300 images. For the whole set, give each of TRAIN_SET and TEST_SET as the formulas' file,
# the images' folder and the split's list. It needs TeX: apt install texlive-latex-base dvipng.

STEPS ?= 18000
REMIXES ?= 60000
TRAIN_SET ?= $(call data,im2latex/val-formulas.txt) $(call data,im2latex/val-images.tar.gz)
TEST_SET ?= $(call data,im2latex/test-formulas.txt) $(call data,im2latex/test-images.tar.gz)

METRICS := bleu exact edit image-match --tokenize none
TRAIN := --steps $(STEPS)
VARIANTS := real
CHANGES := small large jpeg

include ../seq2seq.mk

# Without the synthetic images.
out/real/model: out/data/real.jsonl out/data/valid.jsonl
	mkdir -p $(@D)
	$(TRAIN_ON) $(TRAIN)

.PHONY: robustness
robustness: $(CHANGES:%=out/%/scores.json)

$(CHANGES:%=out/%/test.jsonl): out/%/test.jsonl: out/data/test.jsonl out/model
	mkdir -p $(@D)
	$(PYTHON) change.py $* $(@D)/images < $< | $(TRANSLATE) --model out/model > $@

out/data/all.jsonl: | out/data
	$(PREPROCESS) im2latex $(TRAIN_SET) --images out/data/images > $@

out/data/test.jsonl: | out/data
	$(PREPROCESS) im2latex $(TEST_SET) --images out/data/images > $@

out/data/real.jsonl: out/data/all.jsonl
	head -n -300 $< > $@

out/data/valid.jsonl: out/data/all.jsonl
	tail -n 300 $< > $@

out/data/synthetic.jsonl: out/data/real.jsonl
	$(PYTHON) ../formulas.py < $< | $(PREPROCESS) latex --remix $(REMIXES) --images out/data/images > $@

# Each real image comes twice.
out/data/train.jsonl: out/data/real.jsonl out/data/synthetic.jsonl
	cat $< $^ | shuf --random-source=$< > $@
