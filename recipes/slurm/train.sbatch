#!/usr/bin/env bash
# Train on one GPU, in as many time slots as it takes. The arguments are those of `gentool train`:
#
#   sbatch train.sbatch seq2seq train.jsonl --epochs 40 --out de-en
#
#SBATCH --job-name=gentool-train
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# Near the time limit, go back into the queue. That sends SIGTERM, on which gentool saves.
trap 'scontrol requeue "$SLURM_JOB_ID"; wait' USR1

srun gentool train "$@" &  # in the background, or the trap would wait for it
wait $!
