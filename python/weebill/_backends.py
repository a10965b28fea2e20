"""What there is to run a model on."""

import warnings
from collections.abc import Sequence

from weebill._arguments import FilePath, encoded
from weebill._native import Backends


def backends(paths: Sequence[FilePath] = ()) -> dict[str, list[str]]:
    """The backends that can be used, with their devices' names. Each plug-in that is skipped gets a warning.

    Args:
        paths: Folders of plug-ins, beside those that are installed with Weebill.
    """
    found = Backends([], [encoded(path) for path in paths], [])
    devices = dict(found.devices())
    for problem in found.problems():
        warnings.warn(problem, RuntimeWarning, stacklevel=2)
    return devices
