# The user's own visibilities. Each file's Stokes I is copied once, and the rest read the copies.


rule copy_stokes:
    """One file's Stokes I in this band, with inverse variances as its weights."""
    input:
        inputs("copy_stokes"),
    output:
        "results/{run}/{night}visibilities/observed/{number}.h5",
    log:
        "results/{run}/logs/copy_stokes/{night}{number}.log",
    benchmark:
        "results/{run}/benchmarks/copy_stokes/{night}{number}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("copy_stokes"),
    params:
        recipe=recipe("copy_stokes"),
    script:
        "../scripts/copy_stokes.py"


rule own_sources:
    """PyBDSF on the deconvolved, uniformly weighted image of all the data."""
    input:
        inputs("own_sources"),
    output:
        catalogue="results/{run}/{night}subtraction/data/points.catalogue.fits",
        restored="results/{run}/{night}subtraction/data/uniform.fits",
    log:
        "results/{run}/logs/own_sources/{night}data.log",
    benchmark:
        "results/{run}/benchmarks/own_sources/{night}data.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("own_sources"),
    params:
        recipe=recipe("own_sources"),
    script:
        "../scripts/own_sources.py"


rule subtract_sources:
    """One copy, less the sources that were found."""
    input:
        inputs("subtract_sources"),
    output:
        "results/{run}/{night}visibilities/data/{number}.h5",
    log:
        "results/{run}/logs/subtract_sources/{night}{number}.log",
    benchmark:
        "results/{run}/benchmarks/subtract_sources/{night}{number}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("subtract_sources"),
    params:
        recipe=recipe("subtract_sources"),
    script:
        "../scripts/subtract_sources.py"


rule inject:
    """An injected sky through the beam: alone, or added to what the sources leave."""
    input:
        inputs("inject"),
    output:
        temp("results/{run}/{night}visibilities/{kind}_{n}/{number}.h5"),
    log:
        "results/{run}/logs/inject/{night}{kind}_{n}/{number}.log",
    benchmark:
        "results/{run}/benchmarks/inject/{night}{kind}_{n}/{number}.tsv"
    wildcard_constraints:
        kind="injection|injected",
        n=r"\d+",
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("inject"),
    params:
        recipe=recipe("inject"),
    script:
        "../scripts/inject.py"


rule own_clean:
    """Multiscale, joined-channel CLEAN of what the sources leave."""
    input:
        inputs("own_clean"),
    output:
        model="results/{run}/{night}subtraction/{dataset}/extended.fits",
        restored="results/{run}/{night}subtraction/{dataset}/natural.fits",
    log:
        "results/{run}/logs/own_clean/{night}{dataset}.log",
    benchmark:
        "results/{run}/benchmarks/own_clean/{night}{dataset}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("own_clean"),
    params:
        recipe=recipe("own_clean"),
    script:
        "../scripts/own_clean.py"


rule grid_own:
    """One night's visibilities in kelvin on the uv grid, with their noise."""
    input:
        inputs("grid_own"),
    output:
        "results/{run}/{night}gridded/{cube}.h5",
    log:
        "results/{run}/logs/grid_own/{night}{cube}.log",
    benchmark:
        "results/{run}/benchmarks/grid_own/{night}{cube}.tsv"
    wildcard_constraints:
        cube=r"data|injection_\d+|injected_\d+" if SETTINGS.subtracts_sources else "data",
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("grid_own"),
    params:
        recipe=recipe("grid_own"),
    script:
        "../scripts/grid_own.py"
