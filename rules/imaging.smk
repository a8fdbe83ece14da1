# Naturally weighted images.


rule image:
    """A dirty image, or the PSF, of each channel of one block."""
    input:
        inputs("image"),
    output:
        "results/{run}/images/{cube}/{block}.fits",
    log:
        "results/{run}/logs/image/{cube}/{block}.log",
    benchmark:
        "results/{run}/benchmarks/image/{cube}/{block}.tsv"
    wildcard_constraints:
        cube=r"psf|observed|data|null|signal|noise|null_noise|injection_\d+|injected_\d+",
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("image"),
    params:
        recipe=recipe("image"),
    script:
        "../scripts/image.py"


rule deconvolve:
    """The first channel of one component, or of the residual, for the figures."""
    input:
        inputs("deconvolve"),
    output:
        restored="results/{run}/images/deconvolved/{component}.fits",
    log:
        "results/{run}/logs/deconvolve/{component}.log",
    benchmark:
        "results/{run}/benchmarks/deconvolve/{component}.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("imaging")
    resources:
        **resources("deconvolve"),
    params:
        recipe=recipe("deconvolve"),
    script:
        "../scripts/deconvolve.py"
