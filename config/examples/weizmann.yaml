# A study of real footage: Weizmann (Blank et al. 2005), nine people doing ten actions. It needs a
# weizmann/clips.csv of path,label,person under `data_root`.
#
#   envs/run snakemake --cores all results/studies/weizmann/report.html \
#       --configfile config/examples/weizmann.yaml --config data_root=/path/to/data
#
# `motion study weizmann/clips.csv out --group person --sensitive person` does the same.

datasets:
  weizmann: {format: table}

studies:
  weizmann:
    dataset: weizmann
    sensitive: [person]
    group: person
