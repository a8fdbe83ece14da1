"""Gridded visibilities, and their power spectra."""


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
    resources:
        mem_mb=memory("primary_beam"),
        runtime=minutes("primary_beam"),
    params:
        version=STAGE_VERSIONS["cube"],
        setup=setup(),
        image=SETTINGS["imaging"]["natural"],
        field_deg=SETTINGS["cube"]["field_deg"],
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
        mem_mb=memory("cube"),
        runtime=minutes("cube"),
    params:
        version=STAGE_VERSIONS["cube"],
        setup=setup(),
        image=SETTINGS["imaging"]["natural"],
        cube={key: value for key, value in SETTINGS["cube"].items() if key != "bin_width"},
    script:
        "../scripts/cube.py"


rule power_spectra:
    """The cylindrical and spherical spectra of a cube."""
    input:
        f"{RUN}/cubes/{{cube}}.h5",
    output:
        f"{RUN}/spectra/{{cube}}.npz",
    log:
        f"{RUN}/logs/power_spectra/{{cube}}.log",
    benchmark:
        f"{RUN}/benchmarks/power_spectra/{{cube}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        mem_mb=memory("power_spectra"),
        runtime=minutes("power_spectra"),
    params:
        version=STAGE_VERSIONS["cube"],
        cube=SETTINGS["cube"],
        spectrum=SETTINGS["spectrum"],
    script:
        "../scripts/power_spectra.py"
