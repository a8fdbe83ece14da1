# Results in the forms that other tools read.


rule export_model:
    """A model's spectrum, its components' cubes, and any tables for the Data Challenge."""
    input:
        inputs("export_model"),
    output:
        directory("results/{run}/export/models/{model}"),
    log:
        "results/{run}/logs/export_model/{model}.log",
    benchmark:
        "results/{run}/benchmarks/export_model/{model}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("export_model"),
    params:
        recipe=recipe("export_model"),
    script:
        "../scripts/export_model.py"


rule export_spectrum:
    """The data's own spectra, before any fit."""
    input:
        inputs("export_spectrum"),
    output:
        spherical="results/{run}/export/data-spherical.ecsv",
        cylindrical="results/{run}/export/data-cylindrical.ecsv",
    log:
        "results/{run}/logs/export_spectrum.log",
    benchmark:
        "results/{run}/benchmarks/export_spectrum.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("export_spectrum"),
    params:
        recipe=recipe("export_spectrum"),
    script:
        "../scripts/export_spectrum.py"
