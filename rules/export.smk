# Results in the forms that other tools read.

EXPORTS = expand(f"{RUN}/export/models/{{model}}", model=MODELS) + [
    f"{RUN}/export/data-spherical.ecsv"
]


rule export_model:
    """A model's spectrum, its components' cubes, and any tables for the Data Challenge."""
    input:
        cube=f"{RUN}/cubes/data.h5",
        decoder=lambda w: decoder(FITS[w.model]),
        fit=fit_file("data", "{model}"),
        spectrum=f"{RUN}/gpr/spectra/{{model}}.npz",
    output:
        directory(f"{RUN}/export/models/{{model}}"),
    log:
        f"{RUN}/logs/export_model/{{model}}.log",
    benchmark:
        f"{RUN}/benchmarks/export_model/{{model}}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("export_model"),
    params:
        version=STAGE_VERSIONS["export"],
        settings=declared("cube", "spectrum", "data.team"),
        components=lambda w: FITS[w.model],
        band_mhz=plain(SETTINGS.band_mhz),
        redshift=SETTINGS.redshift,
        seed=lambda w: seed("export", w.model),
    script:
        "../scripts/export_model.py"


rule export_spectrum:
    """The data's own spectra, before any fit."""
    input:
        f"{RUN}/spectra/data.npz",
    output:
        spherical=f"{RUN}/export/data-spherical.ecsv",
        cylindrical=f"{RUN}/export/data-cylindrical.ecsv",
    log:
        f"{RUN}/logs/export_spectrum.log",
    benchmark:
        f"{RUN}/benchmarks/export_spectrum.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("export_spectrum"),
    params:
        version=STAGE_VERSIONS["export"],
        redshift=SETTINGS.redshift,
    script:
        "../scripts/export_spectrum.py"
