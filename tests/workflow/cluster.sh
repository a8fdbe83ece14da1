#!/bin/sh
# A one-node SLURM on loopback, for tests: `cluster.sh start DIR`, then `cluster.sh stop DIR`.
# Put DIR/bin first on PATH to use it. It needs root, and Debian's slurm-wlm and munge.
# Its one GPU is /dev/null: enough for the scheduler to record a request.
set -eu
folder=$2
export SLURM_CONF="$folder/slurm.conf"

if [ "$1" = stop ]; then
    scancel --user="$(id -un)" 2>/dev/null || true
    for daemon in slurmd slurmctld munged; do
        [ -f "$folder/$daemon.pid" ] && kill "$(cat "$folder/$daemon.pid")" 2>/dev/null || true
    done
    exit 0
fi

mkdir -p "$folder/bin" "$folder/state" "$folder/spool"
host=$(hostname -s)
port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')
head -c 1024 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"
munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --log-file="$folder/munged.log" --seed-file="$folder/munge.seed"

echo "Name=gpu File=/dev/null" >"$folder/gres.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
MpiDefault=$([ -n "${DAWNSIFT_POLYCHORD_PYTHON:-}" ] && echo pmix || echo none)
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 Gres=gpu:1
PartitionName=main Nodes=$host Default=YES State=UP
PartitionName=gpu Nodes=$host State=UP
CONF

# Snakemake's plugin drops SLURM_CONF before its inner srun, so each command sets it again.
for name in sbatch srun squeue sinfo scontrol scancel sacct sacctmgr sshare; do
    printf '#!/bin/sh\nSLURM_CONF="%s" exec "%s" "$@"\n' "$SLURM_CONF" "$(command -v $name)" \
        >"$folder/bin/$name"
    chmod +x "$folder/bin/$name"
done
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo -h -p main -o %t 2>/dev/null)" = idle ] && exit 0
    sleep 0.5
done
tail "$folder"/*.log >&2
exit 1
