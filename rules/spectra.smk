# Power spectra of gridded visibilities.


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
        **resources("power_spectra"),
    params:
        version=STAGE_VERSIONS["cube"],
        settings=declared("cube", "spectrum"),
    script:
        "../scripts/power_spectra.py"
