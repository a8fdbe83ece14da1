# The simulated visibilities on the uv grid.


rule primary_beam:
    """The track's mean beam over the analysed field, at the middle of the band."""
    output:
        f"{RUN}/images/beam.fits",
    log:
        f"{RUN}/logs/primary_beam.log",
    benchmark:
        f"{RUN}/benchmarks/primary_beam.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("primary_beam", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["cube"],
        settings=declared("engines.visibilities", *TRACK, "imaging.natural", "cube.field_deg"),
    script:
        "../scripts/primary_beam.py"


rule cube:
    """Visibilities in kelvin on the uv grid, with their expected noise."""
    input:
        dirty=expand(f"{RUN}/images/{{{{cube}}}}/{{block}}.fits", block=BLOCKS),
        psf=expand(f"{RUN}/images/psf/{{block}}.fits", block=BLOCKS),
        beam=f"{RUN}/images/beam.fits",
    output:
        f"{RUN}/cubes/{{cube}}.h5",
    log:
        f"{RUN}/logs/cube/{{cube}}.log",
    benchmark:
        f"{RUN}/benchmarks/cube/{{cube}}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("cube"),
    params:
        version=STAGE_VERSIONS["cube"],
        settings=declared(*TRACK, "imaging.natural", *CELLS),
    script:
        "../scripts/cube.py"
