#!/usr/bin/env bash
# Try the three scripts on CPUs, in the working directory. one-node.sh supplies the Slurm.
set -euo pipefail
here=$(dirname "$0")
export GENTOOL_THREADS=1 GENTOOL_DEVICE=cpu

until_true() { timeout 600 bash -c "until $1; do sleep 0.2; done"; }
submit() { sbatch --parsable --gres=none --cpus-per-task=1 --nodes=1 "$@"; }
same_weights() { cmp "$1/weights.safetensors" "$2/weights.safetensors"; }

# interrupted MODEL SBATCH-ARGUMENTS...: a job that gets Slurm's warning while it trains
interrupted() {
  local model=$1 job
  shift
  job=$(submit --output "$model.log" "$@" --out "$model")
  until_true "[[ -s $model.partial/metrics.jsonl ]]"
  scancel --batch --signal USR1 "$job"
  until_true "[[ -z \$(squeue --noheader --job $job) ]]"
  scontrol show job "$job" | grep -Eo 'JobState=COMPLETED|Restarts=1' | paste -s \
    | grep 'COMPLETED.*Restarts'
  grep 'stopped at step' "$model.log"
  grep 'resuming at step' "$model.log"
}

python "$here/../products/catalogue.py" 300 \
  | gentool preprocess --from csv --target description --list 'colours=;' > products.jsonl
training=(facts products.jsonl --steps 1500)

echo '== one process: signalled, requeued and finished, with a read-only home'
mkdir home && mount -t tmpfs -o ro home home
HOME=$PWD/home interrupted requeued "$here/train.sbatch" "${training[@]}"
gentool train "${training[@]}" --out unbroken
same_weights requeued unbroken

echo '== two ranks of torchrun: the same'
RANKS_PER_NODE=2 interrupted ranks "$here/nodes.sbatch" "${training[@]}"
gentool train "${training[@]}" --accumulate 2 --out alone
same_weights ranks alone

echo '== an array, joined'
for n in {1..2000}; do echo "{\"name\": \"Place $n\", \"food\": \"Thai\"}"; done > tables.jsonl
generating=(generate --vary --format jsonl tables.jsonl)
submit --wait --array=1-3 --output array.log "$here/array.sbatch" shards "${generating[@]}"
gentool "${generating[@]}" | cmp - <(cat shards/{1..3})

echo '== a disk with room for one checkpoint'
mkdir disk && mount -t tmpfs -o size=1m disk disk
if gentool train "${training[@]}" --checkpoint-seconds 0 --out disk/model; then exit 1; fi
mount -o remount,size=10m disk
gentool train "${training[@]}" --out disk/model 2>&1 | grep 'resuming at step 1 '
same_weights disk/model unbroken

echo 'All passed.'
