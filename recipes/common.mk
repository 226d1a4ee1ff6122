# What every recipe shares. GENTOOL_DATA names the data folder; LAUNCH=srun runs on a cluster.

RECIPES := $(dir $(lastword $(MAKEFILE_LIST)))
BIN ?= $(RECIPES)../.venv/bin
GENTOOL := $(BIN)/gentool
PYTHON := $(BIN)/python
LAUNCH ?=

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:

# A file of the data folder, plain or compressed.
data = $(or $(firstword $(wildcard $(GENTOOL_DATA)/$1 $(addprefix $(GENTOOL_DATA)/$1,.gz .bz2))), \
	$(error no $1 in GENTOOL_DATA; the top of this Makefile says where to get it))
