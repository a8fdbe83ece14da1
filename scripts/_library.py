"""Importing this makes the workflow's own copy of dawnsift importable, in any environment.

It loads the package by its path. Putting its parent on sys.path would, for an installed wheel,
put all of the host's packages ahead of the job's own.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_workflow = Path(__file__).resolve().parents[1]
_package = _workflow / "src" / "dawnsift" if (_workflow / "src").is_dir() else _workflow.parent
_spec = spec_from_file_location("dawnsift", _package / "__init__.py")
if _spec and _spec.loader and "dawnsift" not in sys.modules:
    sys.modules["dawnsift"] = module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules["dawnsift"])
