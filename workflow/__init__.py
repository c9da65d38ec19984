"""The Snakemake workflow, and the planner that turns config into its jobs."""
