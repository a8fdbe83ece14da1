# The cube that is fitted, from the user's own nights.

from dawnsift.ingest.beams import is_uvbeam

BY_BASELINE = any(run.data.transform == "baselines" for run in RUNS)
NEEDS_RADIO = BY_BASELINE or is_uvbeam(SETTINGS.nights[0].beam)


rule own_cube:
    """Every night's measured channels and cells in kelvin, with their noise, less any outliers."""
    input:
        inputs("own_cube"),
    output:
        "results/{run}/cubes/data.h5",
    log:
        "results/{run}/logs/own_cube.log",
    benchmark:
        "results/{run}/benchmarks/own_cube.tsv"
    conda:
        f"../envs/{'radio' if NEEDS_RADIO else 'analysis'}.yaml"
    resources:
        **resources("own_cube"),
    params:
        recipe=recipe("own_cube"),
    script:
        "../scripts/own_cube.py"


if SETTINGS.subtracts_sources:

    rule own_injected_cube:
        """An injected sky, alone or with the data, with the flags and the noise of the data."""
        input:
            inputs("own_injected_cube"),
        output:
            "results/{run}/cubes/{cube}.h5",
        log:
            "results/{run}/logs/own_injected_cube/{cube}.log",
        benchmark:
            "results/{run}/benchmarks/own_injected_cube/{cube}.tsv"
        wildcard_constraints:
            cube=r"injection_\d+|injected_\d+",
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("own_injected_cube"),
        params:
            recipe=recipe("own_injected_cube"),
        script:
            "../scripts/own_injected_cube.py"
