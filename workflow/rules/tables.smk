rule table:
    """Compute a table from saved scores."""
    input:
        plan.inputs("table", ancient),
    output:
        csv="results/{name}.csv",
        markdown="results/{name}.md",
        latex="results/{name}.tex",
    log:
        "results/logs/table/{name}.log",
    wildcard_constraints:
        name="|".join(plan.table_names),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("table")
    resources:
        **plan.resources("table"),
    params:
        **plan.params("table"),
    shell:
        "python -P -m {params.module} {params.spec:q} {output.csv:q} &> {log:q}"
