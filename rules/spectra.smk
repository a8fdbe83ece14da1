# Power spectra of gridded visibilities.


rule power_spectra:
    """The cylindrical and spherical spectra of a cube."""
    input:
        inputs("power_spectra"),
    output:
        "results/{run}/spectra/{cube}.npz",
    log:
        "results/{run}/logs/power_spectra/{cube}.log",
    benchmark:
        "results/{run}/benchmarks/power_spectra/{cube}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("power_spectra"),
    params:
        recipe=recipe("power_spectra"),
    script:
        "../scripts/power_spectra.py"
