# The template model on WebNLG's triples: make -C recipes/webnlg [substitution]
#
# GENTOOL_DATA must hold webnlg/release-3.0-en.tar.gz, the English XML of release 3.0, from
# gitlab.com/shimorina/webnlg-dataset (Gardent, Shimorina and others; non-commercial). Set RELEASE
# to use an unpacked folder. The test entries are those of the categories that training has.

STEPS ?= 3000
METRICS := bleu chrf
RELEASE ?= $(call data,webnlg/release-3.0-en.tar.gz)

include ../templates.mk

out/data/train.jsonl: | out/data
	$(GENTOOL) preprocess --from webnlg --split train $(RELEASE) > $@

out/data/valid.jsonl: | out/data
	$(GENTOOL) preprocess --from webnlg --split dev $(RELEASE) > $@

out/data/test.jsonl: seen.py out/data/train.jsonl
	$(GENTOOL) preprocess --from webnlg --split test $(RELEASE) | $(PYTHON) $^ > $@
