# Visibilities of each component, for each block of the track and for the snapshot.


rule observe:
    """One component of the sky, through the beam."""
    input:
        sky=lambda w: sky_file(w.component),
    output:
        component_ms(),
    log:
        f"{RUN}/logs/observe/{{component}}/{{part}}.log",
    benchmark:
        f"{RUN}/benchmarks/observe/{{component}}/{{part}}.tsv"
    wildcard_constraints:
        component=SKIES,
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("observe", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["observation"],
        settings=lambda w: simulating(w.part),
        channels=lambda w: BLOCKS.get(w.part),
        beam=True,
        terms=None,
    script:
        "../scripts/observe.py"


rule thermal_noise:
    """Noise, which is independent between channels, parts and data sets."""
    output:
        component_ms(),
    log:
        f"{RUN}/logs/thermal_noise/{{component}}/{{part}}.log",
    benchmark:
        f"{RUN}/benchmarks/thermal_noise/{{component}}/{{part}}.tsv"
    wildcard_constraints:
        component="noise|null_noise",
    conda:
        "../envs/radio.yaml"
    threads: threads_for("visibilities")
    resources:
        **resources("thermal_noise", gpu=OSKAR_GPU),
    params:
        version=STAGE_VERSIONS["observation"],
        settings=lambda w: simulating(w.part),
        channels=lambda w: BLOCKS.get(w.part),
        seed=lambda w: seed(w.component, w.part == "snapshot"),
    script:
        "../scripts/thermal_noise.py"
