# Ensembles of simulations, the networks that learn from them, and their tests.


rule ensemble:
    """The spectra of one batch of an ensemble's simulations."""
    input:
        ancient(POSTERIOR),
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
        settings=declared("denoiser.priors"),
        ensemble=lambda w: plain(ENSEMBLES[w.key]),
        seed=lambda w: child_seed(DENOISER.seed, w.key),
    script:
        "../scripts/ensemble.py"


rule train_denoiser:
    """The fast spline network, or the paper's score model."""
    input:
        **{f"ensemble_{n}": ensemble_files(name) for n, name in enumerate(TRAINING)},
        paper=PAPER_SPECTRA,
    output:
        f"{RUN}/denoiser/{{kind}}.safetensors",
    log:
        f"{RUN}/logs/train_denoiser/{{kind}}.log",
    benchmark:
        f"{RUN}/benchmarks/train_denoiser/{{kind}}.tsv"
    wildcard_constraints:
        kind="spline|score",
    conda:
        TORCH_ENV
    resources:
        **resources("train_denoiser", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        recipe=lambda w: {
            "version": STAGE_VERSIONS["denoiser"],
            "settings": plain(getattr(DENOISER, w.kind)),
            "ensembles": plain(TRAINING),
            **excerpt(DENOISER, "seed", "priors", "held_out"),
        },
    script:
        "../scripts/train_denoiser.py"


rule test_denoiser:
    """Every estimator's errors on one test set, whose parameters training never saw."""
    input:
        spectra=lambda w: PAPER_SPECTRA if w.test == "paper" else ensemble_files(w.test),
        models=[model for model in DENOISERS.values() if model not in NAMED_MODELS],
    output:
        scores=f"{RUN}/denoiser/tests/{{test}}.json",
        arrays=f"{RUN}/denoiser/tests/{{test}}.npz",
    log:
        f"{RUN}/logs/test_denoiser/{{test}}.log",
    benchmark:
        f"{RUN}/benchmarks/test_denoiser/{{test}}.tsv"
    conda:
        TORCH_ENV
    resources:
        **resources("test_denoiser", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        version=STAGE_VERSIONS["denoiser"],
        settings=declared("denoiser.held_out", "denoiser.test_rows"),
        models=DENOISERS,
    script:
        "../scripts/test_denoiser.py"


rule hera_noise:
    """HERA's noise at the first test set's middle redshift, to set the errors against."""
    input:
        f"{RUN}/denoiser/tests/{next(iter(TESTS))}.npz",
    output:
        f"{RUN}/denoiser/hera-noise.npz",
    log:
        f"{RUN}/logs/hera_noise.log",
    benchmark:
        f"{RUN}/benchmarks/hera_noise.tsv"
    conda:
        "../envs/hera.yaml"
    resources:
        **resources("hera_noise"),
    params:
        version=STAGE_VERSIONS["inference"],
        settings=declared("inference.mock.antennas", "inference.mock.hours"),
    script:
        "../scripts/hera_noise.py"
