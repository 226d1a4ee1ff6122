# Times every command and format through each interface, beside its peer: make -C recipes/benchmarks
# Some of them: make -C recipes/benchmarks ONLY='generate score'
# Each NAME.mk holds a longer comparison: make -C recipes/benchmarks NAME
#
# Run it on an idle machine. It needs the data of the recipes whose models it runs, and trains any
# that is missing.

include ../common.mk

SUMY := out/sumy/bin/python
MODELS := multi30k im2latex rotowire cnndm-extract

.PHONY: everything

everything: $(SUMY) $(MODELS:%=../%/out/model) out/lm
	PYTHONPATH=.. $(LAUNCH) $(PYTHON) everything.py $(ONLY) | tee out/everything.md

../%/out/model:
	$(MAKE) -C ../$* out/model

out/lm:
	mkdir -p $(@D)
	$(GENTOOL) train lm --input-format text $(call data,multi30k/train.en) --steps 100 --out $@

include $(wildcard *.mk)
