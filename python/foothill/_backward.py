"""A pickle that holds a gradient's function may name this module, as version 0.1.0 had them here."""

from foothill._operators import *  # noqa: F403
