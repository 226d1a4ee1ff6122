# Checks of batch jobs that are too slow or too privileged for `make test`.
#
#   (none)  run the three scripts under a real Slurm of one node. As root, on Debian, after
#           apt-get install slurmctld slurmd slurm-client munge iproute2
#   kills   kill each kind's training, and inference, fifty times, and compare the results

include ../common.mk

KILLS ?= 50

.PHONY: check kills

check:
	rm -rf out
	mkdir out
	cd out && PATH="$(abspath $(BIN)):$$PATH" ../one-node.sh $(CURDIR)/check.sh

kills:
	cd ../.. && KILLS=$(KILLS) $(abspath $(BIN))/pytest tests/cluster -k 'a_killed_run' $(PYTEST)
