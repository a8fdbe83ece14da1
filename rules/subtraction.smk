# Finding and subtracting foregrounds. These rules see visibilities and the beam, never the sky.

# Injections need these after the data are done.
POINTS_MS = directory(f"{RUN}/visibilities/{{dataset}}_points/{{block}}.ms")


rule image_snapshot:
    """The deconvolved, uniformly weighted image that sources are found in."""
    input:
        unpack(lambda w: visibilities(DATASETS[w.dataset], parts=["snapshot"])),
    output:
        restored=f"{RUN}/subtraction/{{dataset}}/uniform.fits",
        psf=f"{RUN}/subtraction/{{dataset}}/uniform-psf.fits",
    log:
        f"{RUN}/logs/image_snapshot/{{dataset}}.log",
    benchmark:
        f"{RUN}/benchmarks/image_snapshot/{{dataset}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("image_snapshot"),
    params:
        version=STAGE_VERSIONS["subtraction"],
        settings=declared("engines.imaging", "imaging.uniform"),
        uniform=True,
        clean=plain(SETTINGS.snapshot_clean),
        channels=None,
    script:
        "../scripts/deconvolve.py"


rule find_sources:
    """PyBDSF on the beam-corrected image, then the filter on spectral index."""
    input:
        image=f"{RUN}/subtraction/{{dataset}}/uniform.fits",
    output:
        f"{RUN}/subtraction/{{dataset}}/points.catalogue.fits",
    log:
        f"{RUN}/logs/find_sources/{{dataset}}.log",
    benchmark:
        f"{RUN}/benchmarks/find_sources/{{dataset}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("find_sources", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["subtraction"],
        settings=simulating("snapshot", "subtraction.points"),
        channels=None,
    script:
        "../scripts/find_sources.py"


rule predict_points:
    """The sources that were found, through the beam."""
    input:
        sky=f"{RUN}/subtraction/{{dataset}}/points.catalogue.fits",
    output:
        POINTS_MS if SETTINGS.jobs.keep_visibilities else temp(POINTS_MS),
    log:
        f"{RUN}/logs/predict_points/{{dataset}}/{{block}}.log",
    benchmark:
        f"{RUN}/benchmarks/predict_points/{{dataset}}/{{block}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("predict_points", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["observation"],
        settings=lambda w: simulating(w.block),
        channels=lambda w: BLOCKS[w.block],
        beam=True,
        terms=None,
    script:
        "../scripts/observe.py"


rule clean_extended:
    """Multiscale, joined-channel CLEAN of what the sources leave."""
    input:
        unpack(lambda w: visibilities(*before_clean(w.dataset))),
    output:
        model=f"{RUN}/subtraction/{{dataset}}/{EXTENDED}",
        restored=f"{RUN}/subtraction/{{dataset}}/natural.fits",
        psf=f"{RUN}/subtraction/{{dataset}}/natural-psf.fits",
    log:
        f"{RUN}/logs/clean_extended/{{dataset}}.log",
    benchmark:
        f"{RUN}/benchmarks/clean_extended/{{dataset}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("clean_extended"),
    params:
        version=STAGE_VERSIONS["subtraction"],
        settings=declared("engines.imaging", "imaging.natural"),
        uniform=False,
        clean=plain(SETTINGS.extended_clean),
        channels=None,
    script:
        "../scripts/deconvolve.py"


rule predict_extended:
    """The CLEAN model. Its flux is apparent, so the beam is off."""
    input:
        sky=f"{RUN}/subtraction/{{dataset}}/{EXTENDED}",
    output:
        temp(directory(f"{RUN}/visibilities/{{dataset}}_extended/{{block}}.ms")),
    log:
        f"{RUN}/logs/predict_extended/{{dataset}}/{{block}}.log",
    benchmark:
        f"{RUN}/benchmarks/predict_extended/{{dataset}}/{{block}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("predict_extended", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["observation"],
        settings=lambda w: simulating(w.block),
        channels=lambda w: BLOCKS[w.block],
        beam=False,
        terms=SETTINGS.subtraction.extended.terms,
    script:
        "../scripts/observe.py"
