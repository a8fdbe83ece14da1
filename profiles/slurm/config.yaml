# The account and the partitions are set under `cluster` in the workflow's config.
executor: slurm
jobs: 200
software-deployment-method: [conda]
retries: 2 # each asks for more memory and twice the time, and fits resume
keep-going: true
latency-wait: 60
# squeue answers on every cluster. Without accounting, the default, sacct, would wait for ever.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
default-resources:
  # The built-in defaults would add up the size of every Measurement Set before each job.
  disk_mb: 1000
