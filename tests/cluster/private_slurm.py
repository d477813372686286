"""A one-node Slurm in network and process namespaces of its own: it has only a loopback
interface, and nothing of it outlives the test."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun", "unshare", "nsenter", "ip")
NAMESPACES = ("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}/controller
SlurmdSpoolDir={state}/node
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes={host} Default=YES State=UP
"""
# Slurm resolves no name unless there is an address besides 127.0.0.1.
START = """\
set -e
ip link set lo up
ip address add 127.0.0.2/8 dev lo
munged --force --key-file=munge.key --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
  --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
slurmctld -D &
slurmd -D -N "$1" &
touch started
wait
"""


@contextmanager
def private_slurm(programs):
    """Gives a function that runs a command where Slurm is, with `programs` on its PATH."""
    if missing := [name for name in PROGRAMS if not shutil.which(name, path=PATH)]:
        pytest.skip(f"Slurm's test needs {', '.join(missing)}")
    trial = subprocess.run([*NAMESPACES, "true"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"no rights to start Slurm: {trial.stderr.strip()}")

    # pytest's own folders are too deep for a socket's name.
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:
        state, host = Path(folder), socket.gethostname().partition(".")[0]
        (state / "munge.key").write_bytes(os.urandom(128))
        (state / "munge.key").chmod(0o600)
        (state / "slurm.conf").write_text(
            CONFIGURATION.format(state=state, host=host, user=getpass.getuser())
        )
        ours = {name: value for name, value in os.environ.items() if not name.startswith("SLURM")}
        ours |= {"SLURM_CONF": str(state / "slurm.conf"), "PATH": f"{programs}:{PATH}"}
        with (state / "log").open("w") as log:
            start = [*NAMESPACES, "sh", "-c", START, "sh", host]
            daemons = subprocess.Popen(start, cwd=state, env=ours, stdout=log, stderr=log)

        def run(*command, cwd=state, status=0):
            inside = ["nsenter", f"--net=/proc/{daemons.pid}/ns/net", *map(str, command)]
            result = subprocess.run(
                inside, cwd=cwd, env=ours, capture_output=True, text=True, timeout=600
            )
            told = result.stdout + result.stderr + (state / "log").read_text()
            assert status is None or result.returncode == status, told
            return result

        try:
            for _ in range(600):
                assert daemons.poll() is None, (state / "log").read_text()
                if (state / "started").exists() and "idle" in run(
                    "sinfo", "-ho%T", status=None
                ).stdout:
                    break
                time.sleep(0.2)
            else:
                pytest.fail((state / "log").read_text())
            yield run
        finally:
            daemons.kill()
            daemons.wait()
