# Visibilities of each component, for each block of the track and for the snapshot.


rule observe:
    """One component of the sky, through the beam."""
    input:
        inputs("observe"),
    output:
        measurement_set("results/{run}/visibilities/{component}/{part}.ms"),
    log:
        "results/{run}/logs/observe/{component}/{part}.log",
    benchmark:
        "results/{run}/benchmarks/observe/{component}/{part}.tsv"
    wildcard_constraints:
        component="|".join([*SKY_FILES, r"injection_\d+"]),
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("observe", gpu=OSKAR_GPU),
    params:
        recipe=recipe("observe"),
    script:
        "../scripts/observe.py"


rule thermal_noise:
    """Noise, which is independent between channels, parts and data sets."""
    input:
        inputs("thermal_noise"),
    output:
        measurement_set("results/{run}/visibilities/{component}/{part}.ms"),
    log:
        "results/{run}/logs/thermal_noise/{component}/{part}.log",
    benchmark:
        "results/{run}/benchmarks/thermal_noise/{component}/{part}.tsv"
    wildcard_constraints:
        component="noise|null_noise",
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("thermal_noise", gpu=OSKAR_GPU),
    params:
        recipe=recipe("thermal_noise"),
    script:
        "../scripts/thermal_noise.py"
