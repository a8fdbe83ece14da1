# The learned 21-cm kernel. It is kept in the cache, under a digest of its settings.


rule vae_grid:
    """Spherical spectra of some of the grid's models, on one density field."""
    input:
        inputs("vae_grid"),
    output:
        f"{CACHE}/vae/{{key}}/spectra-{{job}}.npz",
    log:
        f"{CACHE}/vae/{{key}}/logs/spectra-{{job}}.log",
    benchmark:
        f"{CACHE}/vae/{{key}}/logs/spectra-{{job}}.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("vae_grid"),
    params:
        recipe=recipe("vae_grid"),
    script:
        "../scripts/vae_grid.py"


rule train_vae:
    """The VAE of the spectra's shapes. Only its decoder is kept."""
    input:
        inputs("train_vae"),
    output:
        f"{CACHE}/vae/{{key}}/decoder-{{training}}.npz",
    log:
        f"{CACHE}/vae/{{key}}/decoder-{{training}}.log",
    benchmark:
        f"{CACHE}/vae/{{key}}/decoder-{{training}}.tsv"
    conda:
        TORCH_ENV
    resources:
        **resources("train_vae", gpu=SETTINGS.cluster.train_on_gpu),
    params:
        recipe=recipe("train_vae"),
    script:
        "../scripts/train_vae.py"
