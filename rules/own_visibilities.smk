# The user's own visibilities. Each file's Stokes I is copied once, and the rest read the copies.


wildcard_constraints:
    number=r"\d+",


rule copy_stokes:
    """One file's Stokes I in this band, with inverse variances as its weights."""
    input:
        visibility_file,
    output:
        f"{RUN}/{{night}}visibilities/observed/{{number}}.h5",
    log:
        f"{RUN}/logs/copy_stokes/{{night}}{{number}}.log",
    benchmark:
        f"{RUN}/benchmarks/copy_stokes/{{night}}{{number}}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("copy_stokes"),
    params:
        version=STAGE_VERSIONS["own_data"],
        night=lambda w: night_settings(NIGHTS[w.night], "column", "field", "pol_convention"),
        reach_m=bands.copied_reach_m(SETTINGS),
        stamp=lambda w: list(stamp(visibility_file(w))),
    script:
        "../scripts/copy_stokes.py"


rule own_sources:
    """PyBDSF on the deconvolved, uniformly weighted image of all the data."""
    input:
        lambda w: copies(w.night, "observed"),
    output:
        catalogue=f"{RUN}/{{night}}subtraction/data/points.catalogue.fits",
        restored=f"{RUN}/{{night}}subtraction/data/uniform.fits",
    log:
        f"{RUN}/logs/own_sources/{{night}}data.log",
    benchmark:
        f"{RUN}/benchmarks/own_sources/{{night}}data.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("own_sources"),
    params:
        version=STAGE_VERSIONS["own_data"],
        settings=declared(
            "imaging.uniform", "imaging.clean", "snapshot.subbands", "subtraction.points"
        ),
        name=lambda w: NIGHTS[w.night].name,
    script:
        "../scripts/own_sources.py"


rule subtract_sources:
    """One copy, less the sources that were found."""
    input:
        stokes=f"{RUN}/{{night}}visibilities/observed/{{number}}.h5",
        catalogue=f"{RUN}/{{night}}subtraction/data/points.catalogue.fits",
    output:
        f"{RUN}/{{night}}visibilities/data/{{number}}.h5",
    log:
        f"{RUN}/logs/subtract_sources/{{night}}{{number}}.log",
    benchmark:
        f"{RUN}/benchmarks/subtract_sources/{{night}}{{number}}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("subtract_sources"),
    params:
        version=STAGE_VERSIONS["own_data"],
        reach_m=bands.reach_m(SETTINGS, SETTINGS.imaging.natural),
    script:
        "../scripts/subtract_sources.py"


rule inject:
    """An injected sky through the beam: alone, or added to what the sources leave."""
    input:
        stokes=f"{RUN}/{{night}}visibilities/data/{{number}}.h5",
        sky=f"{RUN}/sky/injection_{{n}}.fits",
        side=lambda w: side_files(NIGHTS[w.night]),
    output:
        temp(f"{RUN}/{{night}}visibilities/{{kind}}_{{n}}/{{number}}.h5"),
    log:
        f"{RUN}/logs/inject/{{night}}{{kind}}_{{n}}/{{number}}.log",
    benchmark:
        f"{RUN}/benchmarks/inject/{{night}}{{kind}}_{{n}}/{{number}}.tsv"
    wildcard_constraints:
        kind="injection|injected",
        n=r"\d+",
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("inject"),
    params:
        version=STAGE_VERSIONS["own_data"],
        night=lambda w: excerpt(NIGHTS[w.night], "beam"),
    script:
        "../scripts/inject.py"


rule own_clean:
    """Multiscale, joined-channel CLEAN of what the sources leave."""
    input:
        lambda w: copies(w.night, w.dataset),
    output:
        model=f"{RUN}/{{night}}subtraction/{{dataset}}/extended.fits",
        restored=f"{RUN}/{{night}}subtraction/{{dataset}}/natural.fits",
    log:
        f"{RUN}/logs/own_clean/{{night}}{{dataset}}.log",
    benchmark:
        f"{RUN}/benchmarks/own_clean/{{night}}{{dataset}}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("own_clean"),
    params:
        version=STAGE_VERSIONS["own_data"],
        settings=declared("imaging.natural", "imaging.clean", "subtraction.extended"),
        name=lambda w: NIGHTS[w.night].name,
    script:
        "../scripts/own_clean.py"


rule grid_own:
    """One night's visibilities in kelvin on the uv grid, with their noise."""
    input:
        unpack(imaged),
        side=lambda w: side_files(NIGHTS[w.night]),
    output:
        f"{RUN}/{{night}}gridded/{{cube}}.h5",
    log:
        f"{RUN}/logs/grid_own/{{night}}{{cube}}.log",
    benchmark:
        f"{RUN}/benchmarks/grid_own/{{night}}{{cube}}.tsv"
    wildcard_constraints:
        cube=r"data|injection_\d+|injected_\d+" if THROUGH_SUBTRACTION else "data",
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("grid_own"),
    params:
        version=STAGE_VERSIONS["own_data"],
        settings=declared(*CELLS, "imaging.natural", "subtraction.extended.terms"),
        night=lambda w: night_settings(NIGHTS[w.night], "name", "beam"),
    script:
        "../scripts/grid_own.py"
