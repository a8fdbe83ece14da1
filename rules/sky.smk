# The sky: the 21-cm signal and its foregrounds.


rule lightcone:
    """The 21-cm signal from 21cmFAST, or from the user's cube, in angle and frequency."""
    input:
        lambda w: sky_input(SETTINGS.sky.signal),
    output:
        f"{RUN}/sky/signal.fits",
    log:
        f"{RUN}/logs/lightcone.log",
    benchmark:
        f"{RUN}/benchmarks/lightcone.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("lightcone"),
    params:
        version=STAGE_VERSIONS["signal"],
        settings=declared(*INNER_SKY, "lightcone"),
        seed=seed("lightcone"),
    script:
        "../scripts/lightcone.py"


rule point_sources:
    """The inner sky's sources, and the attenuated outer ones."""
    input:
        sky_input(SETTINGS.sky.sources.catalogue),
    output:
        f"{RUN}/sky/sources.catalogue.fits",
    log:
        f"{RUN}/logs/point_sources.log",
    benchmark:
        f"{RUN}/benchmarks/point_sources.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("point_sources"),
    params:
        version=STAGE_VERSIONS["foregrounds"],
        settings=declared(*TRACK, "sky.sources"),
        seed=seed("sources"),
    script:
        "../scripts/point_sources.py"


rule diffuse_sky:
    """Galactic emission over the inner sky."""
    input:
        sky_input(SETTINGS.sky.diffuse.map),
    output:
        f"{RUN}/sky/diffuse.fits",
    log:
        f"{RUN}/logs/diffuse_sky.log",
    benchmark:
        f"{RUN}/benchmarks/diffuse_sky.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("diffuse_sky"),
    params:
        version=STAGE_VERSIONS["foregrounds"],
        settings=declared(*INNER_SKY),
        seed=seed("diffuse"),
    script:
        "../scripts/diffuse_sky.py"
