"""What the checks find, as exceptions and warnings."""

import warnings
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str  # such as "pipe-race"
    is_error: bool
    file: str
    line: int
    message: str
    report: str  # with the source lines and the remedy


class KernelError(RuntimeError):
    """A launch had an error. `findings` has all that the checks found in it, errors first."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(finding.report.rstrip() for finding in self.findings)


class KernelWarning(UserWarning):
    """A launch did something that may be wrong on an NPU."""


def report(found: list[tuple[str, bool, str, int, str, str]]) -> None:
    findings = sorted((Finding(*each) for each in found), key=lambda each: not each.is_error)
    if findings and findings[0].is_error:
        raise KernelError(findings)
    for finding in findings:
        warnings.warn(finding.report.rstrip(), KernelWarning, stacklevel=3)
