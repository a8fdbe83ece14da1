"""Outside programs: found on PATH, in an environment module, or in an Apptainer container."""

import re
import shlex
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dawnsift.errors import ProgramError
from dawnsift.settings.running import OskarSettings, PolyChordSettings, ProgramSettings
from dawnsift.settings.whole import Settings

TAIL_LINES = 20
# The module's name and the command are arguments of this script, so they are never parsed as code.
WITH_MODULE = ["bash", "-lc", 'module load "$0" && exec "$@"']
POLYCHORD_PROBE = (
    "import sys; assert sys.version_info >= (3, 12), 'Python 3.12 or later is needed';"
    "import h5py, mpi4py, numba, scipy, pypolychord; print(pypolychord.__version__)"
)


@dataclass(frozen=True)
class Needs:
    """What dawnsift requires of an outside program, and how a user can get it.

    `oldest` is the earliest (major, minor) version that works, and `probe` a command that prints
    the version.
    """

    title: str
    oldest: tuple[int, ...]
    probe: tuple[str, ...]  # prints the version; an empty first word stands for `python`
    how_to_get: str


NEEDS = {
    "oskar": Needs(
        "OSKAR",
        (2, 12),
        ("oskar_sim_interferometer", "--version"),
        "Download its makers' container, or build it, from https://github.com/OxfordSKA/OSKAR "
        "(the `oskar` on PyPI is unrelated). Then put it on PATH, or set programs.oskar.container "
        "or programs.oskar.module. `engines: {visibilities: embedded}` needs no OSKAR.",
    ),
    "wsclean": Needs(
        "WSClean",
        (3, 0),
        ("wsclean", "--version"),
        "Debian's package is `wsclean` (the one on PyPI is unrelated). Put it on PATH, or set "
        "programs.wsclean.container or programs.wsclean.module. `engines: {imaging: embedded}` "
        "needs no WSClean.",
    ),
    "polychord": Needs(
        "PolyChord",
        (1, 22),
        ("", "-c", POLYCHORD_PROBE),
        "Build it with MPI from https://github.com/PolyChord/PolyChordLite, in a Python 3.12 "
        "environment that also has mpi4py, numba, scipy and h5py, and set "
        "programs.polychord.python to that interpreter. The default sampler needs no PolyChord.",
    ),
}


@dataclass(frozen=True)
class Program:
    """An outside program, and the way to run it.

    `name` is a key of the `programs` settings, and `settings` its value.
    """

    name: str
    settings: ProgramSettings | PolyChordSettings

    @property
    def _container(self) -> str | None:
        return self.settings.container if isinstance(self.settings, ProgramSettings) else None

    @property
    def uses_gpu(self) -> bool:
        """Whether the program is to run on a GPU."""
        return isinstance(self.settings, OskarSettings) and self.settings.gpu

    def command(self, arguments: Sequence[object], folder: Path | None = None) -> list[str]:
        """The command line that runs `arguments`, in the container or module if one is set.

        A container gets `folder`, where the job keeps its files, as its working directory.
        """
        line = [str(argument) for argument in arguments]
        if container := self._container:
            options = ["--nv"] if self.uses_gpu else []
            if folder:
                options += ["--bind", f"{folder.resolve()}:/job", "--pwd", "/job"]
            line = [
                "apptainer",
                "exec",
                *options,
                str(Path(container).expanduser().resolve()),
                *line,
            ]
        return [*WITH_MODULE, module, *line] if (module := self.settings.module) else line

    def _missing(self, what: str) -> ProgramError:
        needs = NEEDS[self.name]
        return ProgramError(f"{needs.title} cannot be used: {what}\n{needs.how_to_get}")

    def _start(
        self, arguments: Sequence[object], folder: Path | None = None
    ) -> subprocess.Popen[str]:
        line, container = self.command(arguments, folder), self._container
        if container and not Path(container).expanduser().exists():
            raise self._missing(f"programs.{self.name}.container, {container}, does not exist.")
        if not shutil.which(line[0]):
            raise self._missing(f"{line[0]} was not found.")
        return subprocess.Popen(
            line,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def ask(self, *arguments: str) -> str:
        """Run a short command, such as one with --version, and return all that it prints.

        The exit status is ignored, because OSKAR ends --help and --version with status 1.
        """
        return self._start(arguments).communicate()[0]

    def run(self, arguments: Sequence[object], folder: Path | None = None) -> None:
        """Run a command in `folder`, and pass its output on to standard output.

        Raises
        ------
        ProgramError
            If the program is not found, or if it fails. The message then shows its last lines.
        """
        tail: deque[str] = deque(maxlen=TAIL_LINES)
        with self._start(arguments, folder) as process:
            for text in process.stdout or ():
                tail.append(text)
                sys.stdout.write(text)
        if process.returncode:
            line = shlex.join(self.command(arguments, folder))
            raise ProgramError(
                f"`{line}` ended with status {process.returncode}. Its last words:\n{''.join(tail)}"
            )

    @property
    def python(self) -> str:
        """The interpreter of the user's PolyChord environment."""
        assert isinstance(self.settings, PolyChordSettings)
        return str(Path(self.settings.python).expanduser())

    def version(self) -> str:
        """The installed program's version.

        Raises
        ------
        ProgramError
            If the program is missing or too old. The message says how to get one that works.
        """
        needs = NEEDS[self.name]
        answer = self.ask(needs.probe[0] or self.python, *needs.probe[1:])
        found = re.search(r"^(?:WSClean version )?((\d+)\.(\d+)[\w.-]*)", answer, re.MULTILINE)
        if not found:
            tail = "\n".join(answer.splitlines()[-TAIL_LINES:])
            raise self._missing(f"asked for its version, it said:\n{tail}")
        if (int(found[2]), int(found[3])) < needs.oldest:
            oldest = ".".join(map(str, needs.oldest))
            raise self._missing(
                f"its version is {found[1]}, and {oldest} is the oldest that works."
            )
        return found[1]


def programs_in_use(settings: Settings) -> list[Program]:
    """The outside programs that the engines and the samplers of a run need."""
    chosen = {settings.engines.visibilities, settings.engines.imaging}
    samplers = {settings.gpr.sampler.engine, settings.inference.sampler.engine}
    used = (name for name in NEEDS if name in chosen | samplers)
    return [Program(name, getattr(settings.programs, name)) for name in used]
