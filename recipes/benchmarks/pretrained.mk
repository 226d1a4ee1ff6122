# t5-small beside transformers and CTranslate2: make -C recipes/benchmarks pretrained [LINES=1000]
#
# GENTOOL_DATA must hold Multi30k's test set, as for ../multi30k.

HUB_PEERS := out/hub-peers/bin/python
LINES ?= 200

.PHONY: pretrained
pretrained: pretrained.py $(HUB_PEERS) out/t5-small-ct2 out/en-de.jsonl
	$(LAUNCH) $(PYTHON) $^ $(LINES) | tee out/pretrained.json

out/t5-small-ct2: $(HUB_PEERS)
	out/hub-peers/bin/ct2-transformers-converter --model google-t5/t5-small --output_dir $@ --force

$(HUB_PEERS):
	$(PYTHON) -m venv out/hub-peers
	$@ -m pip install --quiet torch==2.13.0 transformers==5.27.1 ctranslate2==4.9.5

out/en-de.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from parallel \
		$(call data,multi30k/test_2016_flickr.en) $(call data,multi30k/test_2016_flickr.de) > $@
