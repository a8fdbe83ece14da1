cores: all
show-failed-logs: true
rerun-incomplete: true
# The records in results/ say which jobs are out of date, and tell Snakemake through a file's date.
rerun-triggers: [mtime]
