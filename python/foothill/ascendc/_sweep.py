"""The lengths at which tilings break."""

from collections.abc import Callable, Iterable

from foothill.ascendc import _socs

_PRIMES = (2, 3, 5, 7, 13, 97, 251, 1021, 4093, 8191, 65521)
# The elements of 8, 4, 2 and 1 bytes in a block of 32 bytes.
_BLOCKS = (4, 8, 16, 32)


class SweepFailure(AssertionError):
    """Its cause is what the check raised at that length, on that product."""

    def __init__(self, length: int, soc: str, reason: str) -> None:
        super().__init__(length, soc, reason)
        self.length, self.soc = length, soc

    def __str__(self) -> str:
        return "the smallest length that fails is {}, on {}:\n{}".format(*self.args)


def lengths(tile: int | None = None, soc: str = "") -> list[int]:
    """In order: 1, primes, and those around a block, a repeat, a tile and a share for each core."""
    if tile is not None and tile < 1:
        raise ValueError(f"tile is {tile}; it must be at least 1")
    cores = (_socs.soc_named(soc) if soc else _socs.current_soc()).vector_cores
    tiles = (tile, 2 * tile, cores * tile) if tile else (1024, 2048, 4096, cores * 2048)
    edges = [*_BLOCKS, 64, 128, 256, cores, *(cores * block for block in _BLOCKS), *tiles]
    return sorted({1, *_PRIMES, *(edge + step for edge in edges for step in (-1, 0, 1))} - {0})


def sweep(
    check: Callable[[int], object],
    *,
    tile: int | None = None,
    socs: Iterable[str] | None = None,
    multiple_of: int = 1,
) -> None:
    """Calls `check(length)` at each of `lengths`, on each product, and stops at the first failure.

    That is the smallest, and a `SweepFailure`. A check fails if it raises, or returns False.
    `tile` is the kernel's tile, in elements. Lengths are rounded up to `multiple_of`. Without
    `socs`, it takes one product of each profile, less those that an operator is not configured for.
    """
    if multiple_of < 1:
        raise ValueError(f"multiple_of is {multiple_of}; it must be at least 1")
    names = [socs] if isinstance(socs, str) else socs
    products = _socs.distinct_socs() if names is None else list(map(_socs.soc_named, names))
    trials = {
        (length + -length % multiple_of, index)
        for index, product in enumerate(products)
        for length in lengths(tile, product.name)
    }
    launches, skipped = 0, set()
    for length, index in sorted(trials):
        if index in skipped:
            continue
        name = products[index].name
        with _socs.on_soc(name):
            try:
                verdict = check(length)
            except _socs.NotConfigured:
                if socs is not None:
                    raise
                skipped.add(index)
                continue
            except Exception as error:
                raise SweepFailure(length, name, f"{type(error).__name__}: {error}") from error
            launches += _socs.choice().launches
        if _is_false(verdict):
            raise SweepFailure(length, name, "the check returned False")
    if launches == 0:
        raise ValueError("the check ran no kernel on any product, so nothing was tested")


def _is_false(verdict: object) -> bool:
    """NumPy and PyTorch have their own kinds of False, and arrays of them."""
    if str(getattr(verdict, "dtype", "")).removeprefix("torch.") == "bool":
        return not verdict.all()  # type: ignore[attr-defined]
    return verdict is False
