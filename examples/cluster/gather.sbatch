#!/usr/bin/env bash
#SBATCH --job-name=caf-gather
#SBATCH --output=caf-gather-%j.log
#SBATCH --cpus-per-task=2
#SBATCH --mem=3G
#SBATCH --time=1:00:00
# A plain batch: it takes what the shards cooked, cooks the rest, and writes the manifest.
set -euo pipefail
exec "${CAF_ENCODE:-caf-encode}" batch "$@" --jobs "$SLURM_CPUS_PER_TASK"
