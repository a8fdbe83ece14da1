# The sky: the 21-cm signal and its foregrounds.


rule lightcone:
    """The 21-cm signal from 21cmFAST, or from the user's cube, in angle and frequency."""
    input:
        inputs("lightcone"),
    output:
        "results/{run}/sky/signal.fits",
    log:
        "results/{run}/logs/lightcone.log",
    benchmark:
        "results/{run}/benchmarks/lightcone.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("lightcone"),
    params:
        recipe=recipe("lightcone"),
    script:
        "../scripts/lightcone.py"


rule point_sources:
    """The inner sky's sources, and the attenuated outer ones."""
    input:
        inputs("point_sources"),
    output:
        "results/{run}/sky/sources.catalogue.fits",
    log:
        "results/{run}/logs/point_sources.log",
    benchmark:
        "results/{run}/benchmarks/point_sources.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("point_sources"),
    params:
        recipe=recipe("point_sources"),
    script:
        "../scripts/point_sources.py"


rule diffuse_sky:
    """Galactic emission over the inner sky."""
    input:
        inputs("diffuse_sky"),
    output:
        "results/{run}/sky/diffuse.fits",
    log:
        "results/{run}/logs/diffuse_sky.log",
    benchmark:
        "results/{run}/benchmarks/diffuse_sky.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("diffuse_sky"),
    params:
        recipe=recipe("diffuse_sky"),
    script:
        "../scripts/diffuse_sky.py"
