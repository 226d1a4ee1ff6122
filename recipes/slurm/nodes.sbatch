#!/usr/bin/env bash
# Train on every GPU of several nodes. The arguments are those of `gentool train`:
#
#   sbatch --nodes=4 nodes.sbatch seq2seq train.jsonl --epochs 40 --out de-en
#
#SBATCH --job-name=gentool-train
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=16
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# Near the time limit, go back into the queue. That sends SIGTERM, on which gentool saves.
trap 'scontrol requeue "$SLURM_JOB_ID"; wait' USR1

first_node=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
srun --kill-on-bad-exit torchrun \
  --nnodes "$SLURM_JOB_NUM_NODES" --nproc-per-node "${RANKS_PER_NODE:-gpu}" \
  --rdzv-backend c10d --rdzv-id "$SLURM_JOB_ID" \
  --rdzv-endpoint "$first_node:$((20000 + SLURM_JOB_ID % 10000))" \
  -m gentool train "$@" &  # in the background, or the trap would wait for it
wait $!
