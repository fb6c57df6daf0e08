#!/usr/bin/env bash
#SBATCH --job-name=caf-shard
#SBATCH --output=caf-shard-%A-%a.log
#SBATCH --cpus-per-task=2
#SBATCH --mem=3G
#SBATCH --time=1:00:00
#SBATCH --requeue
# Cooks one share into the cache. Arguments: the number of shards, then those of caf-encode batch.
set -euo pipefail
exec "${CAF_ENCODE:-caf-encode}" batch "${@:2}" \
    --shard "$SLURM_ARRAY_TASK_ID/$1" --jobs "$SLURM_CPUS_PER_TASK"
