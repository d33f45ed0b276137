#!/bin/sh
# Records a parallel program on all of its nodes, and reports on it:
#
#     sbatch job.sbatch ./sim 60 leak=2
#
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10

# A folder that every node can write to.
runs=$PWD/telemetry/$SLURM_JOB_ID

# The recorder goes between the launcher and the program, with mpirun as with srun.
srun start_telemetry_run.sh --out "$runs" --step '^step' -- "$@"
status=$?

# The summary goes to the job's output, and the pictures to the job's folder.
telemetry_plots.sh --quiet "$runs/latest"
telemetry_report.sh "$runs/latest"
exit $status
