rule download:
    """Fetch published weights where Snakemake runs, since compute nodes may be offline."""
    input:
        plan.inputs("download", ancient),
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
        "python -P -m {params.module} {params.spec:q} {output:q} &> {log:q}"


rule text_bank:
    """Encode class names and descriptions. It downloads the encoder, so it too is local."""
    input:
        plan.inputs("text_bank", ancient),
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
        "python -P -m {params.module} {params.spec:q} {output:q} --threads {threads} &> {log:q}"


rule train:
    """Train a model. Its checkpoint is no output, since Snakemake deletes those before a retry."""
    input:
        plan.inputs("train", ancient),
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
        "python -P -m {params.module} {params.spec:q} results/runs/{wildcards.name:q}"
        " --threads {threads} --gpus {resources.gpu} --code {params.code} &>> {log:q}"


rule evaluate:
    """Save a model's scores for each test clip."""
    input:
        plan.inputs("evaluate", ancient),
    output:
        "results/runs/{name}.npz",
    log:
        "results/logs/evaluate/{name}.log",
    conda:
        "../../envs/environment.yaml"
    threads: plan.threads("evaluate")
    resources:
        **plan.resources("evaluate"),
    params:
        **plan.params("evaluate"),
    shell:
        "python -P -m {params.module} {params.spec:q} {output:q}"
        " --threads {threads} --gpus {resources.gpu} &> {log:q}"
