# Times the template commands through each interface: make -C recipes/benchmarks
# Each NAME.mk times another family beside its peers: make -C recipes/benchmarks NAME
#
# Run it on an idle machine. GENTOOL_DATA must hold e2e/{trainset,testset_w_refs}.csv, as for ../e2e.

include ../common.mk

.PHONY: out/scores.json

out/scores.json: templates.py out/train.jsonl out/test.jsonl
	$(LAUNCH) $(PYTHON) $^ | tee $@

out/train.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from e2e $(call data,e2e/trainset.csv) > $@

out/test.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from e2e $(call data,e2e/testset_w_refs.csv) > $@

include $(wildcard *.mk)
