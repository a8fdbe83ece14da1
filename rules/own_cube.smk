# The cube that is fitted, from the user's own nights.


rule own_cube:
    """Every night's measured channels and cells in kelvin, with their noise, less any outliers."""
    input:
        lambda w: [path for folder in NIGHTS for path in prepared(folder)],
        lambda w: [path for night in NIGHTS.values() for path in read_directly(night)],
    output:
        f"{RUN}/cubes/data.h5",
    log:
        f"{RUN}/logs/own_cube.log",
    benchmark:
        f"{RUN}/benchmarks/own_cube.tsv"
    conda:
        f"../envs/{'radio' if NEEDS_RADIO else 'analysis'}.yaml"
    resources:
        **resources("own_cube"),
    params:
        version=STAGE_VERSIONS["own_data"],
        nights=lambda w: [night_settings(night, *JOINING_KEYS) for night in NIGHTS.values()],
        prepared=lambda w: [prepared(folder) for folder in NIGHTS],
        settings=declared(*CELLS),
        stamps=lambda w: [
            list(stamp(path)) for each in NIGHTS.values() for path in read_directly(each)
        ],
        seed=seed("filling"),
    script:
        "../scripts/own_cube.py"


if THROUGH_SUBTRACTION:

    rule own_injected_cube:
        """An injected sky, alone or with the data, with the flags and the noise of the data."""
        input:
            data=f"{RUN}/cubes/data.h5",
            nights=[f"{RUN}/{folder}gridded/{{cube}}.h5" for folder in NIGHTS],
        output:
            f"{RUN}/cubes/{{cube}}.h5",
        log:
            f"{RUN}/logs/own_injected_cube/{{cube}}.log",
        benchmark:
            f"{RUN}/benchmarks/own_injected_cube/{{cube}}.tsv"
        wildcard_constraints:
            cube=r"injection_\d+|injected_\d+",
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("own_injected_cube"),
        params:
            version=STAGE_VERSIONS["own_data"],
            names=lambda w: [night.name for night in NIGHTS.values()],
        script:
            "../scripts/own_injected_cube.py"
