#!/usr/bin/env bash
# One sweep as a Slurm job array. The arguments are those of `hdxbar sweep`:
#   sbatch --array=1-8 sweep.sbatch isolet ageing --out ageing
# To finish what failed or timed out, submit the whole array again.
#SBATCH --job-name=hdxbar-sweep
#SBATCH --cpus-per-task=2
set -euo pipefail

# Without --array, there is one task.
tasks=${SLURM_ARRAY_TASK_COUNT:-1} step=${SLURM_ARRAY_TASK_STEP:-1}
first=${SLURM_ARRAY_TASK_MIN:-0} last=${SLURM_ARRAY_TASK_MAX:-0} this=${SLURM_ARRAY_TASK_ID:-0}

# A task knows only these figures. From a list with gaps, two tasks would run one shard and none
# another.
if (((last - first) / step + 1 != tasks || (this - first) % step != 0)); then
  echo "The $tasks tasks from $first to $last are not one range; use --array=1-$tasks." >&2
  exit 2
fi

exec hdxbar sweep "$@" --set "run.threads=${SLURM_CPUS_PER_TASK:-1}" \
  --shard "$(((this - first) / step))/$tasks"
