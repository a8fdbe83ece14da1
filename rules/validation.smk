# Injections, null realisations and coverage: see docs/validation.md.

VALIDATION = SETTINGS.validation
VALIDATED = f"{RUN}/validation"
BATCHES = range(min(VALIDATION.jobs, VALIDATION.realisations) if SIMULATED else 0)
INJECTED = "validation.shapes", "validation.strengths"
FINISHED = {
    "summary": f"{RUN}/gpr/summary.json",
    "fits": [fit_file(dataset, name) for dataset in DATASETS for name in FITS],
    "datasets": expand(f"{RUN}/cubes/{{cube}}.h5", cube=DATASETS),
    "decoder": sorted({path for model in MODELS.values() for path in decoder(model)}),
}


rule injection_sky:
    """A Gaussian 21-cm sky, to add to the visibilities before the subtraction.

    Number 0 is every run's, and needs no fit. The others are the validation's.
    """
    input:
        summary=lambda w: FINISHED["summary"] if int(w.number) else [],
        cube=f"{RUN}/cubes/data.h5",
    output:
        f"{RUN}/sky/injection_{{number}}.fits",
    log:
        f"{RUN}/logs/injection_sky/{{number}}.log",
    benchmark:
        f"{RUN}/benchmarks/injection_sky/{{number}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("injection_sky"),
    params:
        version=STAGE_VERSIONS["injection"],
        settings=lambda w: declared("band", *INJECTED * (w.number != "0")),
        seed=lambda w: seed("injection", w.number),
    script:
        "../scripts/injection_sky.py"


rule recover_injections:
    """How much of each injected signal one model gives back."""
    input:
        **FINISHED,
        subtracted=subtracted_injections(range(1, 1 + len(VALIDATION.shapes))),
    output:
        f"{VALIDATED}/{{model}}/injections.json",
    log:
        f"{RUN}/logs/recover_injections/{{model}}.log",
    benchmark:
        f"{RUN}/benchmarks/recover_injections/{{model}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("recover_injections"),
    params:
        version=STAGE_VERSIONS["comparison"],
        settings=declared("cube", "spectrum", "validation.models", "validation.k_h_mpc", *INJECTED),
        models=MODELS,
        seed=seed("validation"),
        run=lambda w: RUN,
    script:
        "../scripts/recover_injections.py"


rule fit_realisations:
    """One model and its no-signal model on a batch of realisations, with the signal and without."""
    input:
        **FINISHED,
        parts=expand(f"{RUN}/cubes/{{cube}}.h5", cube=["signal", "noise", "null_noise"]),
    output:
        f"{VALIDATED}/{{model}}/realisations-{{batch}}.npz",
    log:
        f"{RUN}/logs/fit_realisations/{{model}}/{{batch}}.log",
    benchmark:
        f"{RUN}/benchmarks/fit_realisations/{{model}}/{{batch}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("fit_realisations"),
    params:
        version=STAGE_VERSIONS["comparison"],
        settings=declared("cube", "spectrum", "validation.models", "validation.narrower_priors"),
        models=MODELS,
        seed=seed("validation"),
        numbers=lambda w: [int(w.batch), VALIDATION.realisations, len(BATCHES)],
        run=lambda w: RUN,
    script:
        "../scripts/fit_realisations.py"


rule tally_validation:
    """Coverage, false detections and signal loss of each model."""
    input:
        summary=FINISHED["summary"],
        injections=expand(f"{VALIDATED}/{{model}}/injections.json", model=VALIDATION.models),
        batches=expand(
            f"{VALIDATED}/{{model}}/realisations-{{batch}}.npz",
            model=VALIDATION.models,
            batch=BATCHES,
        ),
    output:
        f"{VALIDATED}/summary.json",
    log:
        f"{RUN}/logs/tally_validation.log",
    benchmark:
        f"{RUN}/benchmarks/tally_validation.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("tally_validation"),
    params:
        version=STAGE_VERSIONS["comparison"],
        settings=declared("validation"),
    script:
        "../scripts/tally_validation.py"
