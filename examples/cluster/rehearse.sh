#!/usr/bin/env bash
# Runs submit.sh on a real one-node Slurm, cancels a shard while it cooks, and checks that the
# gathered folder is byte for byte that of a local cook. The cook must take several seconds.
#
#   sudo CAF_ENCODE=build/release/bin/caf-encode examples/cluster/rehearse.sh RAW --texture-format BC7
#
# It needs root and Debian's slurm-wlm, munge and iproute2. The daemons run in network and process
# namespaces of their own, so they reach nothing outside and end with this script.
set -euo pipefail

fail() {
    echo "rehearse: $*" >&2
    exit 1
}

(($# >= 1)) || fail "usage: $0 RAW [flags of caf-encode batch]"
if [[ -z ${CAFFEINE_REHEARSAL_IS_ISOLATED:-} ]]; then
    export CAFFEINE_REHEARSAL_IS_ISOLATED=1
    exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi

readonly shards=4 victim=2
here=$(realpath "$(dirname "$0")")
raw=$(realpath "$1")
shift
CAF_ENCODE=$(realpath "$(command -v "${CAF_ENCODE:-caf-encode}")")
work=$(mktemp -d)
export CAF_ENCODE SLURM_CONF=$work/slurm.conf
unset "${!SBATCH_@}" "${!CAFFEINE_CACHE@}"
chmod 755 "$work"
cd "$work"
trap 'echo "rehearse: the logs are in $work" >&2' EXIT

wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "timed out: ${*:2}"
        sleep 0.1
    done
}

state_of() { squeue --noheader --states=all --format=%T --jobs="$1"; }
is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
has_ended() { [[ ! $(state_of "$1") =~ PENDING|RUNNING|COMPLETING ]]; }
has_cooked() { grep --quiet --no-messages '^converted' "$1"; }

start_slurm() {
    hostname localhost
    ip link set lo up
    # Slurm resolves names with AI_ADDRCONFIG, which finds nothing if 127.0.0.1 is the only address.
    ip address add 127.0.0.2/8 dev lo
    cat >slurm.conf <<CONF
ClusterName=rehearsal
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MinJobAge=7200
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8192
PartitionName=cook Nodes=localhost Default=YES State=UP
CONF
    mkdir state spool
    mungekey --create --keyfile=munge.key
    munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munged.pid" --seed-file="$work/munge.seed" &>munged.log &
    wait_until 30 test -S munge.socket
    slurmctld -D &>slurmctld.log &
    slurmd -D &>slurmd.log &
    wait_until 60 is_idle
}

start_slurm
jobs=$("$here/submit.sh" "$shards" "$raw" gathered --manifest gathered/manifest.json \
    --cache cache --verbose "$@")
read -r array gather <<<"$jobs"

wait_until 600 has_cooked "caf-shard-$array-$victim.log"
scancel "${array}_$victim"
wait_until 3600 has_ended "$gather"

for ((task = 1; task <= shards; ++task)); do
    state=$(state_of "${array}_$task")
    echo "shard $task/$shards: $state: $(grep ' converted, ' "caf-shard-$array-$task.log" || true)"
    expected=COMPLETED
    ((task != victim)) || expected=CANCELLED
    [[ $state == "$expected" ]] || fail "shard $task should be $expected"
done
summary=$(grep ' converted, ' "caf-gather-$gather.log")
echo "gather: $(state_of "$gather"): $summary"
[[ $(state_of "$gather") == COMPLETED ]] || fail "the gather failed"
[[ $summary != "0 converted"* ]] || fail "the cancelled shard had finished; use a longer cook"
[[ $summary != *" 0 cached"* ]] || fail "the gather found nothing in the cache"

echo "local: $("$CAF_ENCODE" batch "$raw" local --manifest local/manifest.json --cache off "$@" 2>local.log)"
diff --recursive --brief --exclude=.caffeine gathered local
echo "rehearse: the gathered folder is identical to a local cook"
trap - EXIT
rm -rf "$work"
