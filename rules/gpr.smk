# Gaussian-process fits, and what follows from them.


if SETTINGS.gpr.sampler.engine == "polychord":

    rule fit:
        """As below, by PolyChord over MPI, in the user's own environment."""
        input:
            cube=f"{RUN}/cubes/{{dataset}}.h5",
            decoder=lambda w: decoder(FITS[w.model]),
        output:
            record=fit_file("{dataset}", "{model}"),
            chain=multiext(f"{RUN}/gpr/fits/{{dataset}}/{{model}}/chain", ".txt", ".paramnames"),
        log:
            f"{RUN}/logs/fit/{{dataset}}/{{model}}.log",
        benchmark:
            f"{RUN}/benchmarks/fit/{{dataset}}/{{model}}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("fit", ranks=SETTINGS.programs.polychord.ranks),
        params:
            task=lambda w: json.dumps(fit_task(w)),
        shell:
            "{POLYCHORD_RANKS:q} fit {params.task:q} {output.record:q} {input:q} > {log:q} 2>&1"

else:

    rule fit:
        """The evidence and posterior of one model, or no-signal model, on one data set."""
        input:
            cube=f"{RUN}/cubes/{{dataset}}.h5",
            decoder=lambda w: decoder(FITS[w.model]),
        output:
            record=fit_file("{dataset}", "{model}"),
            chain=multiext(f"{RUN}/gpr/fits/{{dataset}}/{{model}}/chain", ".txt", ".paramnames"),
        log:
            f"{RUN}/logs/fit/{{dataset}}/{{model}}.log",
        benchmark:
            f"{RUN}/benchmarks/fit/{{dataset}}/{{model}}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("fit"),
        params:
            task=fit_task,
        script:
            "../scripts/fit.py"


rule recover:
    """The 21-cm spectrum that a model predicts, with its credible bands."""
    input:
        cube=f"{RUN}/cubes/data.h5",
        decoder=lambda w: decoder(FITS[w.model]),
        fit=fit_file("data", "{model}"),
        subtracted=subtracted_injections([0] if SETTINGS.subtraction.count_loss else []),
    output:
        f"{RUN}/gpr/spectra/{{model}}.npz",
    log:
        f"{RUN}/logs/recover/{{model}}.log",
    benchmark:
        f"{RUN}/benchmarks/recover/{{model}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("recover"),
    params:
        version=STAGE_VERSIONS["comparison"],
        settings=declared("cube", "spectrum", "validation.k_h_mpc"),
        components=lambda w: FITS[w.model],
        seed=lambda w: seed("recover", w.model),
    script:
        "../scripts/recover.py"


rule compare:
    """Bayes factors, null verdicts and errors of all the models."""
    input:
        **{dataset: [fit_file(dataset, name) for name in MODELS] for dataset in DATASETS},
        **{
            f"{dataset}_no_signal": [fit_file(dataset, NO_SIGNAL[name]) for name in MODELS]
            for dataset in DATASETS
        },
        recovered=expand(f"{RUN}/gpr/spectra/{{model}}.npz", model=MODELS),
        truth=[f"{RUN}/spectra/signal.npz"] * SIMULATED,
        before=[f"{RUN}/spectra/observed.npz"] * SIMULATED,
        after=f"{RUN}/spectra/data.npz",
        cube=f"{RUN}/cubes/data.h5",
        catalogue=[f"{RUN}/subtraction/data/points.catalogue.fits"] * SIMULATED,
    output:
        f"{RUN}/gpr/summary.json",
    log:
        f"{RUN}/logs/compare.log",
    benchmark:
        f"{RUN}/benchmarks/compare.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("compare"),
    params:
        version=STAGE_VERSIONS["comparison"],
        settings=declared("validation.k_h_mpc"),
        models=list(MODELS),
        run=declared("name", "seed") | {"stand_ins": stand_ins(SETTINGS)},
    script:
        "../scripts/compare.py"


rule fit_true_shape:
    """Recover the signal with `wedge`, given its true shape. No result depends on this."""
    input:
        cube=f"{RUN}/cubes/data.h5",
        truth=f"{RUN}/spectra/signal.npz",
    output:
        f"{RUN}/gpr/chain_check.json",
    log:
        f"{RUN}/logs/fit_true_shape.log",
    benchmark:
        f"{RUN}/benchmarks/fit_true_shape.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("fit_true_shape"),
    params:
        version=STAGE_VERSIONS["fit"],
        settings=declared("cube", "spectrum", "gpr.sampler"),
        components=SETTINGS.gpr.models["wedge"],
        seed=seed("true shape"),
    script:
        "../scripts/fit_true_shape.py"
