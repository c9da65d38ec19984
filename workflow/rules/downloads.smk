rule download:
    """Fetch published weights. These rules are local, since compute nodes may be offline."""
    input:
        **plan.inputs("download"),
    output:
        "cache/weights/{name}.safetensors",
    log:
        "results/logs/download/{name}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("download")
    resources:
        **plan.resources("download"),
    params:
        **plan.params("download"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"


rule describe:
    """Have a language model describe the classes that have no descriptions."""
    input:
        **plan.inputs("describe"),
    output:
        "results/descriptions/{name}.yaml",
    log:
        "results/logs/describe/{name}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("describe")
    resources:
        **plan.resources("describe"),
    params:
        **plan.params("describe"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"


rule text_bank:
    """Encode class names and descriptions."""
    input:
        **plan.inputs("text_bank"),
    output:
        "results/text/{name}.safetensors",
    log:
        "results/logs/text_bank/{name}.log",
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("text_bank")
    resources:
        **plan.resources("text_bank"),
    params:
        **plan.params("text_bank"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q} --threads {threads} &> {log:q}"
