"""The sky: the 21-cm signal and its foregrounds."""


rule lightcone:
    """The 21-cm signal from 21cmFAST, in angle and frequency."""
    output:
        f"{RUN}/sky/signal.fits",
    log:
        f"{RUN}/logs/lightcone.log",
    benchmark:
        f"{RUN}/benchmarks/lightcone.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        mem_mb=memory("lightcone"),
        runtime=minutes("lightcone"),
    params:
        version=STAGE_VERSIONS["signal"],
        patch=patch(),
        pixel_arcsec=SETTINGS["sky"]["pixel_arcsec"],
        lightcone=SETTINGS["lightcone"],
        seed=seed("lightcone"),
    script:
        "../scripts/lightcone.py"


rule point_sources:
    """The inner sky's sources, and the attenuated outer ones."""
    output:
        f"{RUN}/sky/sources.catalogue.fits",
    log:
        f"{RUN}/logs/point_sources.log",
    benchmark:
        f"{RUN}/benchmarks/point_sources.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        mem_mb=memory("point_sources"),
        runtime=minutes("point_sources"),
    params:
        version=STAGE_VERSIONS["foregrounds"],
        setup=setup(),
        sources=SETTINGS["sky"]["sources"],
        seed=seed("sources"),
    script:
        "../scripts/point_sources.py"


rule diffuse_sky:
    """Galactic emission over the inner sky."""
    output:
        f"{RUN}/sky/diffuse.fits",
    log:
        f"{RUN}/logs/diffuse_sky.log",
    benchmark:
        f"{RUN}/benchmarks/diffuse_sky.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        mem_mb=memory("diffuse_sky"),
        runtime=minutes("diffuse_sky"),
    params:
        version=STAGE_VERSIONS["foregrounds"],
        patch=patch(),
        pixel_arcsec=SETTINGS["sky"]["pixel_arcsec"],
        seed=seed("diffuse"),
    script:
        "../scripts/diffuse_sky.py"
