"""The stages that draw the figures and the tables of both papers."""

from functools import cache
from pathlib import Path

from dawnsift.core.paths import PACKAGE, WORKFLOW
from dawnsift.core.seeds import digest, file_digest
from dawnsift.gpr import specification
from dawnsift.planning.stand_ins import describe_ensemble, stand_ins
from dawnsift.settings.whole import AFFECT_RESULTS, Run
from dawnsift.stages.common import TRACK
from dawnsift.stages.costs import by_target
from dawnsift.stages.declare import Job, stage
from dawnsift.stages.denoiser import captions_of_tests
from dawnsift.stages.gpr import fit_file, summary_file
from dawnsift.stages.inference import (
    denoiser_files,
    posterior_files,
    problem_files,
    problem_settings,
)
from dawnsift.stages.simulation import SKY_FILES

CAPTIONS = WORKFLOW / "rules" / "captions"
PAPER_MODELS = ("wedge", "alpha_noise", "alpha_varl", "analytic", "unibaseline")  # its appendices
SECOND_PAPER = ("workflow", "denoiser", "inference")  # its groups of figures
SUFFIXES = ("png", "pdf", "ecsv", "md")


@cache
def drawing_code() -> str:
    """A digest of the code that draws. Figures are cheap, so any change to it draws them again."""
    return digest([file_digest(path) for path in sorted(PACKAGE.glob("report/*.*"))])


def _for_each_model(run: Run, prefix: str, appendix: str, subject: str) -> dict[str, str]:
    """A name for each model's figure or table, with the number that the paper gives it."""
    numbers = {model: f"{appendix}{number}-" for number, model in enumerate(PAPER_MODELS, 1)}
    return {f"{prefix}-{numbers.get(name, '')}{subject}-{name}": name for name in run.gpr.fitted}


def _posteriors(run: Run) -> dict[str, str]:
    return _for_each_model(run, "gpr", "b", "posterior")


def _priors(run: Run) -> dict[str, str]:
    return _for_each_model(run, "gpr-table", "a", "priors")


def captions(run: Run, group: str) -> dict[str, Path]:
    """The figures that one rule draws: each one's name, and its caption's file."""
    if group == "posterior":
        return dict.fromkeys(_posteriors(run), CAPTIONS / "posterior.rst")
    learned = specification.needs_vae(run.gpr)
    folders = {
        "gpr": {"gpr": True, "truth": run.simulated, "nights": len(run.nights) > 1},
        "validation": {"validation": True, "realisations": run.simulated},
        "tables": {"tables": run.simulated, "vae": learned, "models": True},
    }.get(group, {group: True})
    paths = [path for name in folders if folders[name] for path in CAPTIONS.glob(f"{name}/*.rst")]
    priors = dict.fromkeys(_priors(run) if group == "tables" else (), CAPTIONS / "priors.rst")
    return dict(sorted((path.stem, path) for path in paths)) | priors


def figure_files(run: Run, *groups: str) -> list[str]:
    """Each figure of these groups as PNG and PDF, with its numbers and its caption."""
    names = [name for group in groups for name in captions(run, group)]
    return [f"{run.folder}/figures/{name}.{suffix}" for name in names for suffix in SUFFIXES]


def gpr_groups(run: Run) -> list[str]:
    """The groups of figures that the target `gpr` draws."""
    return ["sky", "gpr", "posterior"] if run.simulated else ["gpr", "posterior"]


def every_figure(run: Run) -> list[str]:
    """What the target `figures` makes."""
    return figure_files(run, *gpr_groups(run), "tables", *(SECOND_PAPER if run.simulated else ()))


def _stand_ins(run: Run, group: str) -> list[str]:
    """Test sets and forward models are not among these, since their figures name them."""
    if group == "denoiser":
        trained = (describe_ensemble(each) for each in run.denoiser.used_for("train").values())
        return [f"The networks learn from {each}." for each in trained if "reduced" in each]
    return [] if group in SECOND_PAPER else stand_ins(run)


def _drawing(run: Run, group: str, **more: object) -> dict[str, object]:
    """The params that `_figures.publish_all` needs, and any `more`."""
    sentences = _stand_ins(run, group)
    short = "is smaller than the paper's, or partly synthetic" if run.simulated else "has caveats"
    footer = f"dawnsift, run “{run.name}”." + (
        f" It {short}: see the caption." if sentences else ""
    )
    texts = {
        f"{run.folder}/figures/{name}": path.read_text(encoding="utf-8")
        for name, path in captions(run, group).items()
    }
    return {
        "code": drawing_code(),
        "footer": footer,
        "captions": texts,
        "stand_ins": sentences,
    } | more


@stage(*TRACK, "snapshot", "cube.field_deg")
def sky_figures(run: Run) -> Job:
    """Draw the telescope, and each component of the sky."""
    names = *SKY_FILES, "noise", "data"
    images = [f"{run.folder}/images/deconvolved/{name}.fits" for name in names]
    return Job({"images": images}, _drawing(run, "sky"))


@stage()
def gpr_figures(run: Run) -> Job:
    """Draw the run's result, the comparison of the models, and their checks."""
    cubes = ["signal", "observed", "data"] if run.simulated else ["data"]
    spectra = [f"{run.folder}/spectra/{name}.npz" for name in cubes]
    return Job({"summary": summary_file(run), "spectra": spectra}, _drawing(run, "gpr"))


@stage()
def posterior_figures(run: Run) -> Job:
    """Draw each model's posterior."""
    fits = [fit_file(run, "data", model) for model in run.gpr.fitted]
    return Job({"fits": fits}, _drawing(run, "posterior", models=_posteriors(run)))


@stage()
def validation_figures(run: Run) -> Job:
    """Draw what the validation found."""
    inputs = {"summary": summary_file(run), "validation": f"{run.folder}/validation/summary.json"}
    return Job(inputs, _drawing(run, "validation"))


@stage("lightcone", "imaging", "subtraction", "vae")
def gpr_tables(run: Run) -> Job:
    """Make the tables that hold settings alone."""
    return Job(params=_drawing(run, "tables", models=run.gpr.fitted, priors=_priors(run)))


@stage(*AFFECT_RESULTS)
def workflow_figure(run: Run) -> Job:
    """Draw the graph of the rules."""
    ends = "gpr/summary.json", "denoiser/hera-noise.npz", "inference/summary.json"
    chains = {rule: target for target, costs in by_target(run).items() for rule in costs}
    targets = [f"{run.folder}/{name}" for name in ends]
    return Job(params=_drawing(run, "workflow", targets=targets, chains=chains))


@stage("cosmology")
def denoiser_figures(run: Run) -> Job:
    """Draw the denoisers' errors."""
    tests, folder = captions_of_tests(run), f"{run.folder}/denoiser"
    inputs: dict[str, str | list[str]] = {
        "scores": [f"{folder}/tests/{name}.json" for name in tests],
        "arrays": [f"{folder}/tests/{name}.npz" for name in tests],
        "hera": f"{folder}/hera-noise.npz",
    }
    return Job(inputs, _drawing(run, "denoiser", tests=tests))


@stage()
def inference_figures(run: Run) -> Job:
    """Draw the footprints, the posteriors and the history of reionisation."""
    inputs: dict[str, str | list[str]] = {
        "denoiser": denoiser_files(run),
        **problem_files(run),
        "fits": posterior_files(run),
        "summary": f"{run.folder}/inference/summary.json",
    }
    return Job(inputs, _drawing(run, "inference", problem=problem_settings(run)))
