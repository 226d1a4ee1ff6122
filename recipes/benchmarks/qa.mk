# qa-span beside plain transformers, and retrieve beside bm25s: make -C recipes/benchmarks qa
# A million passages, which take 3 GB of disk: make -C recipes/benchmarks qa-million
#
# GENTOOL_DATA must hold SQuAD, as for ../squad. Both peers are gentool's own dependencies.

SQUAD := ../squad/out/data

.PHONY: qa qa-million

qa: qa.py $(SQUAD)/dev-v1.1.jsonl $(SQUAD)/paragraphs.jsonl
	$(LAUNCH) $(PYTHON) $^ | tee ../squad/out/speed.json

qa-million: qa_million.py $(SQUAD)/train-v1.1.jsonl
	$(LAUNCH) $(PYTHON) $^ out/million

$(SQUAD)/%.jsonl:
	$(MAKE) -C ../squad out/data/$*.jsonl
