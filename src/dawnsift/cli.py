"""The `dawnsift` command. Each subcommand loads what it needs, so that the help is quick."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from dawnsift import __version__
from dawnsift.core.paths import WORKFLOW
from dawnsift.errors import InputError, ProgramError


def _run(arguments: list[str]) -> None:
    """Become Snakemake, with this installation's workflow and profiles."""
    for position, (before, word) in enumerate(zip(["", *arguments], arguments, strict=False)):
        if before == "--profile" and not Path(word).exists():
            bundled = WORKFLOW / "profiles" / word
            arguments[position] = str(bundled) if bundled.is_dir() else word
    # Snakemake and matplotlib would keep their caches in the home folder.
    os.environ.setdefault("XDG_CACHE_HOME", os.path.abspath(".snakemake/cache"))
    os.environ.setdefault("MPLCONFIGDIR", os.path.join(os.environ["XDG_CACHE_HOME"], "matplotlib"))
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, snakemake + arguments)


def _init(options: argparse.Namespace) -> None:
    from dawnsift.settings.template import JOBS, write_template

    write_template(options.file, options.job)
    command = ["dawnsift", "run", JOBS[options.job][1], "--configfile", str(options.file)]
    print(f"Edit {options.file}, then: {shlex.join(command)}")


def _check(options: argparse.Namespace) -> None:
    from dawnsift.planning.runs import checked_run
    from dawnsift.settings.reading import load_settings, read_config
    from dawnsift.stages.preflight import describe

    settings = load_settings(*map(read_config, options.configfile))
    for line in describe(checked_run(settings)):
        print(line, flush=True)


def _denoise(options: argparse.Namespace) -> None:
    from dawnsift.denoise.files import denoise_file

    denoise_file(options.source, options.target, options.model, options.box_mpc)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dawnsift", description="From an SKA-Low observation to a 21-cm power spectrum."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    init = commands.add_parser("init", help="write a short, commented config to start from")
    init.add_argument(
        "file", type=Path, nargs="?", default="config.yaml", help="default: %(default)s"
    )
    init.add_argument(
        "--job",
        choices=("simulation", "own-data", "inference"),
        default="simulation",
        help="what the config is for; default: %(default)s",
    )
    init.set_defaults(action=_init)
    commands.add_parser("run", help="run the workflow in this folder; takes Snakemake's options")
    check = commands.add_parser(
        "check", help="check a config, find its programs, estimate its cost"
    )
    check.add_argument(
        "--configfile", nargs="+", default=[], metavar="FILE", help="overlays on the defaults"
    )
    check.set_defaults(action=_check)
    denoise = commands.add_parser("denoise", help="the mean power spectrum from one simulation")
    denoise.add_argument(
        "source",
        type=Path,
        metavar="IN",
        help="an .npz of delta2[..., k_perp, k_par] in mK^2, kperp_edges and kpar_edges in 1/Mpc, "
        "box_mpc and cells; a cube in mK as .npy; or a 21cmFAST lightcone or coeval file",
    )
    denoise.add_argument(
        "target", type=Path, metavar="OUT", help="an .npz to hold delta2 and sigma"
    )
    denoise.add_argument(
        "--model",
        default="shipped",
        help="shipped (the default), published, or your own .safetensors",
    )
    denoise.add_argument(
        "--box-mpc", type=float, help="the box's side, if the file does not give it"
    )
    denoise.set_defaults(action=_denoise)
    return parser


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        _run(sys.argv[2:])
    options = _parser().parse_args()
    try:
        options.action(options)
    except (InputError, ProgramError, OSError) as error:
        sys.exit(f"dawnsift: {error}")
