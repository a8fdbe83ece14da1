# Finding and subtracting foregrounds. These rules see visibilities and the beam, never the sky.

EXTENDED = extended_model(SETTINGS)


rule image_snapshot:
    """The deconvolved, uniformly weighted image that sources are found in."""
    input:
        inputs("image_snapshot"),
    output:
        restored="results/{run}/subtraction/{dataset}/uniform.fits",
        psf="results/{run}/subtraction/{dataset}/uniform-psf.fits",
    log:
        "results/{run}/logs/image_snapshot/{dataset}.log",
    benchmark:
        "results/{run}/benchmarks/image_snapshot/{dataset}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("image_snapshot"),
    params:
        recipe=recipe("image_snapshot"),
    script:
        "../scripts/deconvolve.py"


rule find_sources:
    """PyBDSF on the beam-corrected image, then the filter on spectral index."""
    input:
        inputs("find_sources"),
    output:
        "results/{run}/subtraction/{dataset}/points.catalogue.fits",
    log:
        "results/{run}/logs/find_sources/{dataset}.log",
    benchmark:
        "results/{run}/benchmarks/find_sources/{dataset}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("find_sources", gpu=OSKAR_GPU),
    params:
        recipe=recipe("find_sources"),
    script:
        "../scripts/find_sources.py"


rule predict_points:
    """The sources that were found, through the beam."""
    input:
        inputs("predict_points"),
    output:
        measurement_set("results/{run}/visibilities/{dataset}_points/{block}.ms"),
    log:
        "results/{run}/logs/predict_points/{dataset}/{block}.log",
    benchmark:
        "results/{run}/benchmarks/predict_points/{dataset}/{block}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("predict_points", gpu=OSKAR_GPU),
    params:
        recipe=recipe("predict_points"),
    script:
        "../scripts/observe.py"


rule clean_extended:
    """Multiscale, joined-channel CLEAN of what the sources leave."""
    input:
        inputs("clean_extended"),
    output:
        model=f"results/{{run}}/subtraction/{{dataset}}/{EXTENDED}",
        restored="results/{run}/subtraction/{dataset}/natural.fits",
        psf="results/{run}/subtraction/{dataset}/natural-psf.fits",
    log:
        "results/{run}/logs/clean_extended/{dataset}.log",
    benchmark:
        "results/{run}/benchmarks/clean_extended/{dataset}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("clean_extended"),
    params:
        recipe=recipe("clean_extended"),
    script:
        "../scripts/deconvolve.py"


rule predict_extended:
    """The CLEAN model. Its flux is apparent, so the beam is off."""
    input:
        inputs("predict_extended"),
    output:
        temp(directory("results/{run}/visibilities/{dataset}_extended/{block}.ms")),
    log:
        "results/{run}/logs/predict_extended/{dataset}/{block}.log",
    benchmark:
        "results/{run}/benchmarks/predict_extended/{dataset}/{block}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("predict_extended", gpu=OSKAR_GPU),
    params:
        recipe=recipe("predict_extended"),
    script:
        "../scripts/observe.py"
