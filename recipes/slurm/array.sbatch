#!/usr/bin/env bash
# Run a command in shards. The arguments are a folder for them, the command and its own:
#
#   sbatch --wait --array=1-8 array.sbatch shards translate --model de-en news.jsonl
#   cat shards/{1..8} > translated.jsonl
#
# To run some again, say how many there are: SHARDS=8 sbatch --array=3,7 array.sbatch ...
#
#SBATCH --job-name=gentool-array
#SBATCH --array=1-8
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append

# Near the time limit, go back into the queue. The shard goes on where it stopped.
trap 'scontrol requeue "$SLURM_JOB_ID"; wait' USR1

folder=$1 shard=$SLURM_ARRAY_TASK_ID
shift
srun gentool "$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --output "$folder/$shard" &
wait $!
