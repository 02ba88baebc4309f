"""The `foothill` command. It stands apart from the package, so that it need not import NumPy."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    """Becomes the native program."""
    package = find_spec("foothill")
    if package is None or package.origin is None:
        sys.exit("foothill: the package is not installed")
    program = os.path.join(os.path.dirname(package.origin), "toolkit/bin/foothill")  # noqa: PTH118, PTH120
    # Python ignores these, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["foothill", *sys.argv[1:]])
