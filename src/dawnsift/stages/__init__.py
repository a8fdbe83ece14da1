"""What the workflow knows of each stage: the version of its results, and what its jobs cost."""
