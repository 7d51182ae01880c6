# snakemake --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100
local-cores: 2
# Each retry asks for twice the memory and run time.
retries: 2
keep-going: true
latency-wait: 60
# sacct needs Slurm's accounting, and without it the run would wait for ever.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
