"""Metrics, tables, figures and pages, computed from saved scores and annotations alone.

The packages follow the data, and each imports only those above it:

    core/     estimates, a split's clips, a trial's scores, and the baselines
    metrics/  a class for each metric. A new metric goes here
    specs/    what the planner tells the jobs
    forms/    a file for each kind of output that a cell reads. A new kind goes here
    results/  a table's typed results, and what else is read of its runs and stores
    tables/   results as CSV, Markdown and LaTeX
    plots/    figures
    pages/    the HTML report
    study/    a study's conclusion, chart and page
    jobs/     the modules that the workflow runs
"""
