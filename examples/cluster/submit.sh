#!/usr/bin/env bash
# Submits a cook to Slurm as an array of shards and a gather step, and prints the two job ids.
#
#   submit.sh 16 raw assets --cache /shared/cache --manifest assets/manifest.json --texture-format BC7
#
# Every node must see the raw folder, the cache and caf-encode (on PATH, or named by CAF_ENCODE).
# sbatch takes a partition, an account or a time limit from SBATCH_PARTITION and its like.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS RAW OUT [flags of caf-encode batch]" >&2
    exit 2
fi
shards=$1
shift
here=$(dirname "${BASH_SOURCE[0]}")

# Both steps get the same flags: with any others, the gather would find nothing in the cache.
array=$(sbatch --parsable --array="1-$shards" "$here/shard.sbatch" "$shards" "$@")
array=${array%%;*}
# afterany, not afterok: the gather cooks whatever a failed or cancelled shard left.
gather=$(sbatch --parsable --dependency="afterany:$array" "$here/gather.sbatch" "$@")
echo "$array ${gather%%;*}"
