# `train seq2seq` and `translate` beside OpenNMT-py and CTranslate2. About 15 minutes, beside the recipe.
# GENTOOL_DATA must hold the data of ../multi30k and ../compression.

OPENNMT ?= out/opennmt-venv

.PHONY: seq2seq
seq2seq: $(OPENNMT)/bin/onmt_train
	$(MAKE) -C ../multi30k out/model
	$(LAUNCH) $(PYTHON) seq2seq.py $(OPENNMT)/bin/python $(GENTOOL_DATA) ../multi30k/out/model out/seq2seq

# OpenNMT-py pins an old torch, but runs on ours.
$(OPENNMT)/bin/onmt_train:
	$(PYTHON) -m venv $(OPENNMT)
	$(OPENNMT)/bin/pip install --quiet torch==2.13.0 ctranslate2 sacrebleu safetensors spacy six \
		sentencepiece configargparse pyyaml pyonmttok rapidfuzz pyahocorasick tensorboard fasttext-wheel
	$(OPENNMT)/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
