configfile: workflow.current_basedir.join("config/config.yaml").get_path_or_uri(secret_free=True)


include: "workflow/Snakefile"


rule all:
    default_target: True
    input:
        "results/report.html",
