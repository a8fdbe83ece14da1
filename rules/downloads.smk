# Published data, fetched once on the login node: compute nodes seldom have a network.


rule download_gleam:
    """The GLEAM catalogue, checked against its number of records."""
    input:
        inputs("download_gleam"),
    output:
        f"{CACHE}/{DOWNLOADS['gleam']}",
    log:
        f"{CACHE}/downloads/gleam.log",
    benchmark:
        f"{CACHE}/downloads/gleam.tsv"
    localrule: True
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("download_gleam"),
    params:
        recipe=recipe("download_gleam"),
    script:
        "../scripts/download_gleam.py"


rule download_gsm:
    """The components of GSM2016, checked against their size."""
    input:
        inputs("download_gsm"),
    output:
        f"{CACHE}/{DOWNLOADS['gsm2016']}",
    log:
        f"{CACHE}/downloads/gsm2016.log",
    benchmark:
        f"{CACHE}/downloads/gsm2016.tsv"
    localrule: True
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("download_gsm"),
    params:
        recipe=recipe("download_gsm"),
    script:
        "../scripts/download_gsm.py"
