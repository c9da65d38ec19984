rule table:
    """Compute a table from saved scores."""
    input:
        **plan.inputs("table"),
    output:
        csv=report(
            "results/{name}.csv", "../report/table.rst", "Tables", labels={"table": "{name}"}
        ),
        md="results/{name}.md",
        tex="results/{name}.tex",
    log:
        "results/logs/table/{name}.log",
    wildcard_constraints:
        name=r"(?!runs/).+",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("table")
    resources:
        **plan.resources("table"),
    params:
        **plan.params("table"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output.csv:q} --threads {threads} &> {log:q}"


rule figure:
    """Draw a figure from saved scores."""
    input:
        **plan.inputs("figure"),
    output:
        png=report(
            "results/{name}.png", "../report/figure.rst", "Figures", labels={"figure": "{name}"}
        ),
        pdf="results/{name}.pdf",
    log:
        "results/logs/figure/{name}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("figure")
    resources:
        **plan.resources("figure"),
    params:
        **plan.params("figure"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output.png:q} --threads {threads} &> {log:q}"


rule html:
    """Gather tables and figures in one page."""
    input:
        **plan.inputs("html"),
    output:
        "results/{name}.html",
    log:
        "results/logs/html/{name}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("html")
    resources:
        **plan.resources("html"),
    params:
        **plan.params("html"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"
