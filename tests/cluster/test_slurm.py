import re

import pytest
from cluster.private_slurm import private_slurm
from cluster.small_study import ROOT, results, substance


@pytest.fixture(scope="module")
def slurm(fpmatrix_path):
    with private_slurm(fpmatrix_path.parent) as run:
        yield run


def test_the_guides_job_array_survives_a_lost_shard(slurm, built, expected, tmp_path):
    guide = (ROOT / "docs/guide/cluster.md").read_text()
    (tmp_path / "shards.sh").write_text(re.search(r"(#!/bin/bash\n#SBATCH.*?)```", guide, re.S)[1])
    (tmp_path / "built").symlink_to(built)
    merge = ["sh", "-c", re.search(r"fpmatrix report shards.*", guide)[0]]

    slurm("sbatch", "--wait", "--array=1,3", "shards.sh", cwd=tmp_path)
    error = slurm(*merge, cwd=tmp_path, status=2).stderr
    assert "shard 2/3 is missing" in error and "--shard 2/3 -o shards/2" in error
    slurm("srun", "sh", "-c", error.splitlines()[1])
    slurm(*merge, cwd=tmp_path)
    assert substance(results(tmp_path / "merged")) == expected


def test_srun_as_the_launcher(slurm, built, expected, tmp_path):
    study = ["fpmatrix", "study", "--resume", built, "-o", tmp_path, "--no-report", "--launcher"]
    assert "invalid partition" in slurm(*study, "srun -p none", status=2).stderr
    slurm(*study, "srun -n1")
    assert substance(results(tmp_path)) == expected
    assert slurm("squeue", "-h", "--states=completed", "-o%j").stdout.count(".exe") >= 3
