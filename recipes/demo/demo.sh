#!/usr/bin/env bash
# A tour of the bundled model. `make demo` runs it with gentool on the PATH.
set -euo pipefail
cd "$(dirname "$0")"

show() {
  printf '\n# %s\n$ %s\n' "$1" "$2"
  eval "$2"
}

show 'Three tables' 'cat tables.jsonl'
show "The model's own words" 'gentool generate tables.jsonl'
show 'One learned template, bent to each table and completed' \
  'gentool generate tables.jsonl --template 17 --complete'
show 'A template taken from an example' \
  "gentool generate tables.jsonl --like 'In the city centre is a pub called Aromi.' --complete"
show 'The facts read back out of the texts, and checked against the tables' \
  'gentool generate tables.jsonl --format jsonl | gentool eval-extractive'
printf '\nNext: gentool info --templates, and gentool --help\n'
