# A million passages, which take 3 GB of disk: make -C recipes/benchmarks qa-million
#
# GENTOOL_DATA must hold SQuAD, as for ../squad.

SQUAD := ../squad/out/data

.PHONY: qa-million

qa-million: qa_million.py $(SQUAD)/train-v1.1.jsonl
	$(LAUNCH) $(PYTHON) $^ out/million

$(SQUAD)/%.jsonl:
	$(MAKE) -C ../squad out/data/$*.jsonl
