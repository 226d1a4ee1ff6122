#!/usr/bin/env bash
# one-node.sh COMMAND...: run a command beside a Slurm of one node. It needs root.
#
# The daemons live in namespaces of their own, with no network but loopback, and end with it.
set -euo pipefail

if [[ $$ != 1 ]]; then
  exec unshare --net --uts --pid --mount-proc --fork --kill-child "$0" "$@"
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, names do not resolve
mount -t tmpfs -o mode=755 slurm /run
state=/run/slurm
mkdir -p $state/{controller,node}

cat > $state/slurm.conf <<CONF
ClusterName=one
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
SlurmdParameters=config_overrides
CONF
echo CgroupPlugin=cgroup/v1 > $state/cgroup.conf
export SLURM_CONF=$state/slurm.conf

mungekey --keyfile $state/munge.key
munged --key-file $state/munge.key --socket $state/munge.socket --pid-file $state/munge.pid \
  --log-file $state/munge.log --seed-file $state/munge.seed
slurmctld
slurmd
timeout 60 bash -c 'until [[ $(sinfo --noheader --format %t) == idle ]]; do sleep 1; done'
"$@"
