# Names and helpers for figures.smk and report.smk.

from dataclasses import fields
from pathlib import Path

from dawnsift.stages.costs import by_target
from dawnsift.core.paths import PACKAGE
from dawnsift.settings.whole import Settings

CAPTIONS = Path(workflow.basedir, "rules", "captions")
# A change to a plot redraws the figures, which is cheap, and reruns nothing else.
PLOTS = digest([file_digest(path) for path in sorted(PACKAGE.glob("report/*.*"))])
PAPER_MODELS = ("wedge", "alpha_noise", "alpha_varl", "analytic", "unibaseline")  # its appendices
SEVERAL_NIGHTS = len(SETTINGS.nights) > 1
LEARNED = specification.needs_vae(SETTINGS.gpr)
WHERE_IT_RUNS = "programs", "cluster", "downloads"
# The settings that can change a result.
RESULTS_CONFIG = declared(
    *(each.name for each in fields(Settings) if each.name not in WHERE_IT_RUNS)
)


def captioned(*folders):
    """The figures whose captions are in these folders: each one's name, and its caption's file."""
    return {path.stem: path for each in folders for path in sorted(CAPTIONS.glob(f"{each}/*.rst"))}


def for_each_model(prefix, appendix, subject):
    """A name for each model's figure or table, with the number that the paper gives it."""
    numbers = {model: f"{appendix}{number}-" for number, model in enumerate(PAPER_MODELS, 1)}
    return {f"{prefix}-{numbers.get(model, '')}{subject}-{model}": model for model in MODELS}


POSTERIORS = for_each_model("gpr", "b", "posterior")
PRIORS = for_each_model("gpr-table", "a", "priors")
# What each rule draws.
DRAWN = {
    "sky": captioned("sky"),
    "gpr": captioned("gpr", *["truth"] * SIMULATED, *["nights"] * SEVERAL_NIGHTS),
    "validation": captioned("validation", *["realisations"] * SIMULATED),
    "posterior": dict.fromkeys(POSTERIORS, CAPTIONS / "posterior.rst"),
    "tables": captioned(*["tables"] * SIMULATED, *["vae"] * LEARNED, "models")
    | dict.fromkeys(PRIORS, CAPTIONS / "priors.rst"),
    **{group: captioned(group) for group in ("workflow", "denoiser", "inference")},
}
SECOND_PAPER = ("workflow", "denoiser", "inference")


def figure_files(*groups):
    """Each figure as PNG and PDF, its numbers, and its caption. `--report` shows the PNG."""
    files = []
    for group in groups:
        paper = "Breitman et al." if group in SECOND_PAPER else "Liu et al."
        for name, caption in DRAWN[group].items():
            stem = f"{RUN}/figures/{name}"
            files.append(report(f"{stem}.png", str(caption), paper, labels={"figure": name}))
            files += [f"{stem}.{kind}" for kind in ("pdf", "ecsv", "md")]
    return files


def group_stand_ins(group):
    """Test sets and forward models are not among these: their figures name them."""
    if group == "denoiser":
        trained = (describe_ensemble(each.series) for each in TRAINING.values())
        return [f"The networks learn from {each}." for each in trained if "stand-in" in each]
    return [] if group in SECOND_PAPER else stand_ins(SETTINGS)


def drawing(group):
    """What `_figures.publish_all` needs."""
    sentences = group_stand_ins(group)
    short = "is smaller than the paper's, or partly synthetic" if SIMULATED else "has caveats"
    return {
        "code": PLOTS,
        "footer": f"dawnsift, run “{SETTINGS.name}”."
        + f" It {short}: see the caption." * bool(sentences),
        "captions": {
            f"{RUN}/figures/{name}": path.read_text(encoding="utf-8")
            for name, path in DRAWN[group].items()
        },
        "stand_ins": sentences,
    }


def asked(chain):
    """Whether the command line's targets include a chain."""
    targets = set(workflow.dag_settings.targets) or {"all"}
    everything = bool(targets & {"all", "figures"}) and SIMULATED
    return {
        "gpr": bool(targets - {"denoiser", "inference", "inference_coverage"}),
        "validation": "validate" in targets,
        "denoiser": everything or "denoiser" in targets,
        "inference": everything or bool(targets & {"inference", "inference_coverage"}),
        "coverage": "inference_coverage" in targets,
    }[chain]


def wanted(parts):
    """Of each chain's files, those that this command makes."""
    return [path for chain, paths in parts.items() if asked(chain) for path in paths]


def left_earlier(parts):
    """The others that exist, with their digests."""
    others = (path for chain, paths in parts.items() if not asked(chain) for path in paths)
    return {str(path): file_digest(path) for path in others if os.path.exists(path)}
