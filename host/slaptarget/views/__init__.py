"""What reaches a browser. Each view lists what may be shown; only `secret` holds anything else."""
