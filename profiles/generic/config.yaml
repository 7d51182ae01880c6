# snakemake --profile profiles/generic, for any scheduler with a submit command.
# See docs/cluster.md.
executor: cluster-generic
jobs: 100
local-cores: 2
# Each retry asks for twice the memory and run time.
retries: 2
keep-going: true
latency-wait: 60

# Slurm
cluster-generic-submit-cmd: >-
  mkdir -p results/logs/cluster &&
  sbatch --parsable --job-name={rule} --output=results/logs/cluster/%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
cluster-generic-status-cmd: slurm-status
cluster-generic-cancel-cmd: slurm-cancel

# The examples below are UNTRIED. Replace all three Slurm settings with one of them. They have no
# status command, so Snakemake will not notice a job that the scheduler kills outright.

# PBS (untried)
# cluster-generic-submit-cmd: >-
#   mkdir -p results/logs/cluster &&
#   qsub -V -j oe -o results/logs/cluster
#   -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel

# SGE (untried)
# cluster-generic-submit-cmd: >-
#   mkdir -p results/logs/cluster &&
#   qsub -terse -V -cwd -j y -o results/logs/cluster
#   -l h_vmem={resources.mem_mb}M -l h_rt=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel
