rule features:
    """Cache a frozen encoder's features of a batch of clips."""
    input:
        **plan.inputs("features"),
    output:
        "cache/features/{name}.safetensors",
    log:
        "results/logs/features/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("features")
    resources:
        **plan.resources("features"),
    params:
        **plan.params("features"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code} &> {log:q}"


rule train:
    """Train a model. Its checkpoint is no output, since Snakemake deletes those before a retry."""
    input:
        **plan.inputs("train"),
    output:
        "results/runs/{name}/model/model.safetensors",
        "results/runs/{name}/model/model.json",
        "results/runs/{name}/curve.csv",
        "results/runs/{name}/run.json",
    log:
        "results/logs/train/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("train")
    resources:
        **plan.resources("train"),
    params:
        **plan.params("train"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} results/runs/{wildcards.name:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code}"
        " --checkpoint-seconds {resources.checkpoint_seconds} &> {log:q}"


rule evaluate:
    """Save a model's scores for each test clip."""
    input:
        **plan.inputs("evaluate"),
    output:
        "results/runs/{name}.npz",
    log:
        "results/logs/evaluate/{name}.log",
    group:
        plan.evaluation_group
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("evaluate")
    resources:
        **plan.resources("evaluate"),
    params:
        **plan.params("evaluate"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code} &> {log:q}"


rule experiment:
    """Train and score in one job: few-shot episodes, or the known-answer benchmark."""
    input:
        **plan.inputs("experiment"),
    output:
        "results/experiments/{name}.npz",
    log:
        "results/logs/experiment/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("experiment")
    resources:
        **plan.resources("experiment"),
    params:
        **plan.params("experiment"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code} &> {log:q}"


rule measure:
    """Measure a model's cost, or read its shapes."""
    input:
        **plan.inputs("measure"),
    output:
        "results/measurements/{name}.json",
    log:
        "results/logs/measure/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("measure")
    resources:
        **plan.resources("measure"),
    params:
        **plan.params("measure"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} {output:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code} &> {log:q}"


rule pack:
    """Leave a study's model in one folder."""
    input:
        **plan.inputs("pack"),
    output:
        "results/studies/{name}/model/model.safetensors",
        "results/studies/{name}/model/model.json",
    log:
        "results/logs/pack/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("pack")
    resources:
        **plan.resources("pack"),
    params:
        **plan.params("pack"),
    shell:
        "python -P -m motion.launch {params.module} {input.spec:q} results/studies/{wildcards.name:q}/model"
        " --threads {threads} &> {log:q}"
