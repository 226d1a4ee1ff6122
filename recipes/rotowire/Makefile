# Game summaries from box scores: make -C recipes/rotowire [template] [tables]
#
# GENTOOL_DATA must hold rotowire/{train,valid,test}.json, plain or compressed, from
# github.com/harvardnlp/boxscore-data (Wiseman, Shieber and Rush, 2017).
#
# The default trains the planner and scores it on the test games. `tables` trains the paper's four
# copying models, which takes hours without a GPU, and prints its two tables for validation games.

include ../common.mk

JUDGE_STEPS ?= 5000
ALIGNER_STEPS ?= 4000
PLANNER_STEPS ?= 900
SEQ2SEQ_OPTIONS ?= --batch-tokens 16000 --steps 1000
GAMES ?= out/data/valid.jsonl

VARIANTS := joint joint-rec joint-rec-tvd conditional
joint := --copying joint
joint-rec := $(joint) --reconstruct
joint-rec-tvd := $(joint-rec) --total-variation
conditional := --copying conditional

TRANSLATE = $(LAUNCH) $(GENTOOL) translate --model $(word 2,$^) $<

# BLEU; RG, CS and CO by a reader that no system has used; and the rules of the game.
define SCORE
{ $(GENTOOL) score bleu --tokenize none $< \
	&& $(LAUNCH) $(GENTOOL) eval-extractive --model out/judge $< \
	&& $(PYTHON) audit.py $<; } | $(PYTHON) merge.py | tee $@
endef

.PHONY: template tables

out/scores.json: out/test.jsonl out/judge
	$(SCORE)

out/%/scores.json: out/%/test.jsonl out/judge
	$(SCORE)

out/%.scores.json: out/%.jsonl out/judge
	$(SCORE)

out/data/%.games.jsonl:
	mkdir -p $(@D)
	$(GENTOOL) preprocess --from rotowire $(call data,rotowire/$*.json) > $@

out/data/valid.jsonl out/data/test.jsonl: out/data/%.jsonl: out/data/%.games.jsonl
	ln -f $< $@

out/data/train.jsonl: ../facts/unseen_games.py $(foreach s,train valid test,out/data/$s.games.jsonl)
	$(PYTHON) $^ > $@

# A tenth of the validation games are enough to choose a checkpoint.
out/data/check.jsonl: out/data/valid.jsonl
	awk 'NR % 10 == 0' $< > $@

# Two readers, from different seeds: one aligns the planner's texts, and the other only judges.

out/judge: out/data/train.jsonl out/data/valid.jsonl
	$(LAUNCH) $(GENTOOL) train facts $< --valid $(word 2,$^) --steps $(JUDGE_STEPS) --out $@

out/aligner: out/data/train.jsonl
	$(LAUNCH) $(GENTOOL) train facts $< --steps $(ALIGNER_STEPS) --seed 1 --out $@

out/model: out/data/train.jsonl out/data/check.jsonl out/aligner
	$(LAUNCH) $(GENTOOL) train planner $< --valid $(word 2,$^) --reader out/aligner \
		--steps $(PLANNER_STEPS) --out $@

out/test.jsonl: out/data/test.jsonl out/model
	$(TRANSLATE) > $@

out/planner/beam%.jsonl: $(GAMES) out/model
	mkdir -p $(@D)
	$(TRANSLATE) --beam $* > $@

template: out/template/scores.json

out/template/test.jsonl: template.py out/data/test.jsonl
	mkdir -p $(@D)
	$(PYTHON) $^ > $@

out/template/valid.jsonl: template.py $(GAMES)
	mkdir -p $(@D)
	$(PYTHON) $^ > $@

# The paper's models.

tables: tables.py out/template/valid.scores.json $(VARIANTS:%=out/%/likelihood.jsonl) \
		$(foreach s,$(VARIANTS) planner,out/$s/beam1.scores.json out/$s/beam5.scores.json)
	$(PYTHON) $< out $(VARIANTS) planner

$(VARIANTS:%=out/%/model): out/%/model: out/data/train.jsonl out/data/check.jsonl
	mkdir -p $(@D)
	$(LAUNCH) $(GENTOOL) train seq2seq $< --valid $(word 2,$^) $($*) \
		$(SEQ2SEQ_OPTIONS) --out $@

out/%/likelihood.jsonl: $(GAMES) out/%/model
	$(TRANSLATE) --score-target > $@

out/%/beam1.jsonl: $(GAMES) out/%/model
	$(TRANSLATE) --max-length 600 --beam 1 > $@

out/%/beam5.jsonl: $(GAMES) out/%/model
	$(TRANSLATE) --max-length 600 --beam 5 > $@
