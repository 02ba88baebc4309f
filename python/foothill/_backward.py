"""A pickle may name this module for a gradient's function, as version 0.1.0 had them here."""

from foothill._operators import *  # noqa: F403
