"""The `dawnsift` command. Each subcommand loads what it needs, so that the help is quick."""

import argparse
import os
import sys
from pathlib import Path

from dawnsift import __version__
from dawnsift.errors import InputError, ProgramError
from dawnsift.paths import WORKFLOW


def _run(arguments: list[str]) -> None:
    """Become Snakemake, with this installation's workflow and profiles."""
    for position, (before, word) in enumerate(zip(["", *arguments], arguments, strict=False)):
        if before == "--profile" and not Path(word).exists():
            bundled = WORKFLOW / "profiles" / word
            arguments[position] = str(bundled) if bundled.is_dir() else word
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, snakemake + arguments)


def _check(options: argparse.Namespace) -> None:
    from dawnsift.config.load import load_config
    from dawnsift.config.preflight import describe

    for line in describe(load_config(options.configfile)):
        print(line, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dawnsift", description="From an SKA-Low observation to a 21-cm power spectrum."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow in this folder; takes Snakemake's options")
    check = commands.add_parser(
        "check", help="check a config, find its programs, estimate its cost"
    )
    check.add_argument(
        "--configfile", nargs="+", default=[], metavar="FILE", help="overlays on the defaults"
    )
    check.set_defaults(action=_check)
    return parser


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        _run(sys.argv[2:])
    options = _parser().parse_args()
    try:
        options.action(options)
    except (InputError, ProgramError) as error:
        sys.exit(f"dawnsift: {error}")
