# Naturally weighted images.


rule image:
    """A dirty image, or the PSF, of each channel of one block."""
    input:
        unpack(lambda w: visibilities(*recipe(w.cube), parts=[w.block])),
    output:
        f"{RUN}/images/{{cube}}/{{block}}.fits",
    log:
        f"{RUN}/logs/image/{{cube}}/{{block}}.log",
    benchmark:
        f"{RUN}/benchmarks/image/{{cube}}/{{block}}.tsv"
    wildcard_constraints:
        cube=IMAGES,
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("image"),
    params:
        version=STAGE_VERSIONS["imaging"],
        settings=declared("engines.imaging", "imaging.natural"),
    script:
        "../scripts/image.py"


rule deconvolve:
    """The first channel of one component, or of the residual, for the figures."""
    input:
        unpack(lambda w: visibilities(*recipe(w.component), parts=list(BLOCKS)[:1])),
    output:
        restored=f"{RUN}/images/deconvolved/{{component}}.fits",
    log:
        f"{RUN}/logs/deconvolve/{{component}}.log",
    benchmark:
        f"{RUN}/benchmarks/deconvolve/{{component}}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("deconvolve"),
    params:
        version=STAGE_VERSIONS["imaging"],
        settings=declared("engines.imaging", "imaging.natural"),
        uniform=False,
        clean=plain(CleanRecipe(SETTINGS.imaging.clean, subbands=1, multiscale=True)),
        channels=1,
    script:
        "../scripts/deconvolve.py"
