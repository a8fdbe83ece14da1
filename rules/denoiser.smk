# Ensembles of simulations, the networks that learn from them, and their tests.


rule ensemble:
    """The spectra of one batch of an ensemble's simulations."""
    input:
        inputs("ensemble"),
    output:
        f"{CACHE}/ensembles/{{key}}/{{job}}.npz",
    log:
        f"{CACHE}/ensembles/{{key}}/logs/{{job}}.log",
    benchmark:
        f"{CACHE}/ensembles/{{key}}/logs/{{job}}.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("ensemble"),
    params:
        recipe=recipe("ensemble"),
    script:
        "../scripts/ensemble.py"


rule train_denoiser:
    """The fast spline network, or the paper's score model."""
    input:
        inputs("train_denoiser"),
    output:
        "results/{run}/denoiser/{kind}.safetensors",
    log:
        "results/{run}/logs/train_denoiser/{kind}.log",
    benchmark:
        "results/{run}/benchmarks/train_denoiser/{kind}.tsv"
    wildcard_constraints:
        kind="spline|score",
    conda:
        TORCH_ENV
    resources:
        **resources("train_denoiser", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        recipe=recipe("train_denoiser"),
    script:
        "../scripts/train_denoiser.py"


rule test_denoiser:
    """Every estimator's errors on one test set, whose parameters training never saw."""
    input:
        inputs("test_denoiser"),
    output:
        scores="results/{run}/denoiser/tests/{test}.json",
        arrays="results/{run}/denoiser/tests/{test}.npz",
    log:
        "results/{run}/logs/test_denoiser/{test}.log",
    benchmark:
        "results/{run}/benchmarks/test_denoiser/{test}.tsv"
    conda:
        TORCH_ENV
    resources:
        **resources("test_denoiser", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        recipe=recipe("test_denoiser"),
    script:
        "../scripts/test_denoiser.py"


rule hera_noise:
    """HERA's noise at the first test set's middle redshift, to set the errors against."""
    input:
        inputs("hera_noise"),
    output:
        "results/{run}/denoiser/hera-noise.npz",
    log:
        "results/{run}/logs/hera_noise.log",
    benchmark:
        "results/{run}/benchmarks/hera_noise.tsv"
    conda:
        "../envs/hera.yaml"
    resources:
        **resources("hera_noise"),
    params:
        recipe=recipe("hera_noise"),
    script:
        "../scripts/hera_noise.py"
