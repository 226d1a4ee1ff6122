# Trains a fact reader on E2E and one on RotoWire, and measures both: make -C recipes/facts
#
# GENTOOL_DATA names a folder that holds these files, plain or as NAME.gz:
#   e2e/{trainset,testset_w_refs}.csv    github.com/tuetschek/e2e-dataset
#   e2e/cleaned/test.csv                 github.com/tuetschek/e2e-cleaning (test-fixed.csv)
#   e2e/systems/NAME.tsv                 github.com/tuetschek/e2e-eval (system_outputs/primary)
#   rotowire/{train,valid,test}.json     github.com/harvardnlp/boxscore-data
#   rotowire/systems/NAME.txt            github.com/ratishsp/data2text-macro-plan-py, its test outputs
#   rotowire/errors/{games,gsml}.csv     github.com/ehudreiter/accuracySharedTask
#
# The RotoWire reader goes to out/model, and the E2E one to out/e2e/model. LAUNCH=srun runs
# training and checking on a cluster. Times include start-up, so do not use -j.

include ../common.mk

E2E_STEPS ?= 1920
ROTOWIRE_STEPS ?= 5000

E2E_SYSTEMS := tuda sheff1 gong slug tgen nle harv zhang chen
ROTOWIRE_SYSTEMS := human template macro ed_cc hier

# Runs a command, and leaves its wall time beside the target.
timed = TIMEFORMAT=%R; { time $1 2>&3; } 3>&2 2> $(basename $@).seconds

CHECK_E2E := $(LAUNCH) $(GENTOOL) eval-extractive --model out/e2e/model
CHECK_ROTOWIRE := $(LAUNCH) $(GENTOOL) eval-extractive --model out/model

out/scores.json: out/test.jsonl out/e2e/cleaned.jsonl out/rotowire/marked.jsonl \
		$(E2E_SYSTEMS:%=out/e2e/systems/%.jsonl) $(ROTOWIRE_SYSTEMS:%=out/rotowire/systems/%.json) \
		out/e2e/timing.json out/rotowire/timing.json report.py
	$(PYTHON) report.py out | tee $@

out/e2e/systems out/rotowire/systems:
	mkdir -p $@

# E2E: trained on the original, noisy pairs.

out/e2e/train.jsonl: | out/e2e/systems
	$(GENTOOL) preprocess --from e2e $(call data,e2e/trainset.csv) > $@

out/e2e/model: out/e2e/train.jsonl
	$(call timed,$(LAUNCH) $(GENTOOL) train facts $< --steps $(E2E_STEPS) --out $@)

out/e2e/pairs.jsonl: e2e_pairs.py | out/e2e/systems
	$(PYTHON) $< $(call data,e2e/cleaned/test.csv) > $@

out/e2e/cleaned.jsonl: out/e2e/pairs.jsonl out/e2e/model
	$(CHECK_E2E) --per-record $< > $@

out/e2e/systems/%.jsonl: out/e2e/model
	$(GENTOOL) preprocess --from e2e $(call data,e2e/testset_w_refs.csv) \
		--outputs $(call data,e2e/systems/$*.tsv) | $(CHECK_E2E) --per-record > $@

# RotoWire: trained without the games that valid and test repeat.

out/rotowire/%.games.jsonl: | out/rotowire/systems
	$(GENTOOL) preprocess --from rotowire $(call data,rotowire/$*.json) > $@

out/rotowire/train.jsonl: unseen_games.py $(foreach s,train valid test,out/rotowire/$s.games.jsonl)
	$(PYTHON) $^ > $@

out/model: out/rotowire/train.jsonl out/rotowire/valid.games.jsonl
	$(call timed,$(LAUNCH) $(GENTOOL) train facts $< --valid $(word 2,$^) \
		--steps $(ROTOWIRE_STEPS) --out $@)

out/test.jsonl: out/rotowire/test.games.jsonl out/model
	$(CHECK_ROTOWIRE) --field output=target --per-record $< > $@

out/rotowire/systems/human.json: out/rotowire/test.games.jsonl out/model
	$(CHECK_ROTOWIRE) --field output=target $< > $@

out/rotowire/systems/%.json: out/model
	$(GENTOOL) preprocess --from rotowire $(call data,rotowire/test.json) \
		--outputs $(call data,rotowire/systems/$*.txt) | $(CHECK_ROTOWIRE) > $@

out/rotowire/marked.jsonl: marked_errors.py out/rotowire/test.games.jsonl out/model
	$(PYTHON) $< $(word 2,$^) $(call data,rotowire/errors/games.csv) \
		$(call data,rotowire/errors/gsml.csv) | $(CHECK_ROTOWIRE) --per-record > $@

# Speed: each text is read and checked against its own table, with no references.

out/%/texts.jsonl: as_outputs.py out/%/train.jsonl
	$(PYTHON) $^ > $@

out/e2e/timing.json: out/e2e/texts.jsonl out/e2e/model
	$(call timed,$(CHECK_E2E) $< > $@)

out/rotowire/timing.json: out/rotowire/texts.jsonl out/model
	$(call timed,$(CHECK_ROTOWIRE) $< > $@)
