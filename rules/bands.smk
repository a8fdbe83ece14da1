# Several bands. The first has the rules above, and each further one a copy, such as band2_fit.

JOINED = f"results/{SETTINGS.name}"

for number in OTHER_BANDS:
    prefix = f"band{number + 1}_"

    module:
        name: prefix
        snakefile:
            workflow.main_snakefile
        config:
            AS_WRITTEN | {"band_number": number}

    use rule * from prefix exclude ensemble as prefix*


if OTHER_BANDS:

    rule join_bands:
        """One summary of all the bands, and a page that leads to each one's report."""
        input:
            [f"{each.folder}/summary.json" for each in BANDS],
        output:
            summary=f"{JOINED}/summary.json",
            page=f"{JOINED}/report.html",
        log:
            f"{JOINED}/logs/join_bands.log",
        benchmark:
            f"{JOINED}/benchmarks/join_bands.tsv"
        localrule: True
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("join_bands"),
        params:
            name=SETTINGS.name,
            redshifts={each.label: round(each.redshift, 2) for each in BANDS},
        script:
            "../scripts/join_bands.py"
