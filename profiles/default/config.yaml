cores: all
show-failed-logs: true
rerun-incomplete: true
# Not `code`, which reruns a job when its script is merely touched. Each rule's params carry its
# stage's version instead.
rerun-triggers: [mtime, params, input]
