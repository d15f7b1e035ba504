#!/usr/bin/env bash
# One sweep as a Slurm job array. The arguments are those of `hdxbar sweep`:
#   sbatch --array=1-8 sweep.sbatch isolet ageing --out ageing
# To finish what failed or timed out, submit the whole array again.
#SBATCH --job-name=hdxbar-sweep
#SBATCH --cpus-per-task=2
set -euo pipefail

exec hdxbar sweep "$@" --set "run.threads=$SLURM_CPUS_PER_TASK" \
  --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$SLURM_ARRAY_TASK_COUNT"
