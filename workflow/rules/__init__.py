"""All that faces Snakemake."""
