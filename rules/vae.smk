# The learned 21-cm kernel. It is kept in the cache, under a digest of its settings.


rule vae_grid:
    """Spherical spectra of some of the grid's models, on one density field."""
    output:
        f"{VAE_FOLDER}/spectra-{{job}}.npz",
    log:
        f"{VAE_FOLDER}/logs/spectra-{{job}}.log",
    benchmark:
        f"{VAE_FOLDER}/logs/spectra-{{job}}.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("vae_grid"),
    params:
        settings=VAE_GRID,
        k_perp=VAE_K_PERP,
        jobs=VAE_JOBS,
        redshift=VAE_REDSHIFT,
    script:
        "../scripts/vae_grid.py"


rule train_vae:
    """The VAE of the spectra's shapes. Only its decoder is kept."""
    input:
        expand(f"{VAE_FOLDER}/spectra-{{job}}.npz", job=range(VAE_JOBS)),
    output:
        f"{VAE}.npz",
    log:
        f"{VAE}.log",
    benchmark:
        f"{VAE}.tsv"
    conda:
        TORCH_ENV
    resources:
        **resources("train_vae", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        settings=declared("vae.training", "vae.seed"),
    script:
        "../scripts/train_vae.py"
