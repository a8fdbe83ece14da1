# Injections, null realisations and coverage: see docs/validation.md.


rule injection_sky:
    """A Gaussian 21-cm sky, to add to the visibilities before the subtraction.

    Number 0 is every run's, and needs no fit. The others are the validation's.
    """
    input:
        inputs("injection_sky"),
    output:
        "results/{run}/sky/injection_{number}.fits",
    log:
        "results/{run}/logs/injection_sky/{number}.log",
    benchmark:
        "results/{run}/benchmarks/injection_sky/{number}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("injection_sky"),
    params:
        recipe=recipe("injection_sky"),
    script:
        "../scripts/injection_sky.py"


rule recover_injections:
    """How much of each injected signal one model gives back."""
    input:
        inputs("recover_injections"),
    output:
        "results/{run}/validation/{model}/injections.json",
    log:
        "results/{run}/logs/recover_injections/{model}.log",
    benchmark:
        "results/{run}/benchmarks/recover_injections/{model}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("recover_injections"),
    params:
        recipe=recipe("recover_injections"),
    script:
        "../scripts/recover_injections.py"


rule fit_realisations:
    """One model and its no-signal model on a batch of realisations, with the signal and without."""
    input:
        inputs("fit_realisations"),
    output:
        "results/{run}/validation/{model}/realisations-{batch}.npz",
    log:
        "results/{run}/logs/fit_realisations/{model}/{batch}.log",
    benchmark:
        "results/{run}/benchmarks/fit_realisations/{model}/{batch}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("fit_realisations"),
    params:
        recipe=recipe("fit_realisations"),
    script:
        "../scripts/fit_realisations.py"


rule tally_validation:
    """Coverage, false detections and signal loss of each model."""
    input:
        inputs("tally_validation"),
    output:
        "results/{run}/validation/summary.json",
    log:
        "results/{run}/logs/tally_validation.log",
    benchmark:
        "results/{run}/benchmarks/tally_validation.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("tally_validation"),
    params:
        recipe=recipe("tally_validation"),
    script:
        "../scripts/tally_validation.py"
