# The user's own cube or images.


rule own_cube:
    """The measured channels and cells in kelvin, with their noise."""
    input:
        lambda w: USER_FILES,
    output:
        f"{RUN}/cubes/data.h5",
    log:
        f"{RUN}/logs/own_cube.log",
    benchmark:
        f"{RUN}/benchmarks/own_cube.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("own_cube"),
    params:
        version=STAGE_VERSIONS["own_data"],
        data=data_settings("cube", "images", "psf", "treat_as_dirty", "beam"),
        cube=CELLS,
        stamps=lambda w: [stamp(path) for path in USER_FILES],
    script:
        "../scripts/own_cube.py"
