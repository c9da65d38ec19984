rule render:
    """Write a demo dataset's videos."""
    input:
        **plan.inputs("render"),
    output:
        "cache/footage/{dataset}/{name}.rendered",
    log:
        "results/logs/render/{dataset}/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("render")
    resources:
        **plan.resources("render"),
    params:
        **plan.params("render"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"


rule extract:
    """Append a batch of clips to a store. The output is only a receipt."""
    input:
        **plan.inputs("extract"),
    output:
        "{store}/.work/extracted/{name}",
    log:
        "results/logs/extract/{store}/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("extract")
    resources:
        **plan.resources("extract"),
    params:
        **plan.params("extract"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"


rule seal:
    """Check a stream's shards and write its manifest, which makes a benchmark readable."""
    input:
        **plan.inputs("seal"),
    output:
        "{store}/.work/sealed/{name}",
    log:
        "results/logs/seal/{store}/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("seal")
    resources:
        **plan.resources("seal"),
    params:
        **plan.params("seal"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"
