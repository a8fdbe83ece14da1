# The simulated visibilities on the uv grid.


rule primary_beam:
    """The track's mean beam over the analysed field, at the middle of the band."""
    input:
        inputs("primary_beam"),
    output:
        "results/{run}/images/beam.fits",
    log:
        "results/{run}/logs/primary_beam.log",
    benchmark:
        "results/{run}/benchmarks/primary_beam.tsv"
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("primary_beam", gpu=OSKAR_GPU),
    params:
        recipe=recipe("primary_beam"),
    script:
        "../scripts/primary_beam.py"


rule cube:
    """Visibilities in kelvin on the uv grid, with their expected noise."""
    input:
        inputs("cube"),
    output:
        "results/{run}/cubes/{cube}.h5",
    log:
        "results/{run}/logs/cube/{cube}.log",
    benchmark:
        "results/{run}/benchmarks/cube/{cube}.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("cube"),
    params:
        recipe=recipe("cube"),
    script:
        "../scripts/cube.py"
