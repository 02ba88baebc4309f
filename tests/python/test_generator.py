"""The schemas' parser, and the headers that are written from the rows."""

import random
import re

import pytest

from c_headers import c_headers
from python_api import python_module
from reference import reference_page
from rows import ROOT, ROWS
from schema import SchemaError, parse_rows

GOOD = "[Mine]\narguments = Tensor self, Out out\nabout = Does it.\n"


def test_the_released_signatures_stand():
    """The file has each first phase of version 0.1.0, with its header."""
    headers = {
        path: re.sub(r"\s+", " ", text).replace("( ", "(")
        for path, text in c_headers(list(ROWS.values())).items()
    }
    for line in (ROOT / "tests/ops/released_signatures.txt").read_text().splitlines():
        header, signature = line.split(": ")
        assert signature in headers[f"aclnnop/{header}"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD.replace("Tensor", "Tenser"), "the type Tenser is none of"),
        (GOOD.replace("Out out", "Tensor out"), "needs an Out or a Ref"),
        (GOOD.replace("Out out", "Out self"), "the same name"),
        (GOOD.replace("Out out", "int64? dim, Out out"), "dim cannot be optional"),
        (GOOD.replace("Mine", "aclnnMine"), "without aclnn"),
        (GOOD + "ulp = 1, 1\n", "the key ulp is none of"),
        (GOOD + "dtypes = fp31\n", "'fp31' is none of"),
        (GOOD + "examples = beta = 1\n", "names beta"),
        (GOOD + GOOD, "already exists"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(text, words):
    with pytest.raises(SchemaError, match=f"mine.ini.*{re.escape(words)}"):
        parse_rows(text, "mine", "mine.ini")


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_fuzzed_schemas_are_read_or_refused():
    generator = random.Random(1)
    sections = [
        section
        for path in [
            *sorted(ROOT.glob("src/ops/*/schema.ini")),
            ROOT / "tests/plan/ops/sample/schema.ini",
        ]
        for section in re.split(r"\n(?=\[)", path.read_text())
    ]
    words = re.findall(r"\w+|\W", "".join(sections)) + ["\0", "é", "\r\n", "1e999", "nan"]
    outcomes = set()
    for _ in range(3000):
        tokens = re.findall(r"\w+|\W", generator.choice(sections))
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(tokens))
            tokens[at : at + generator.randint(0, 1)] = [generator.choice(words)]
        try:
            rows = parse_rows("".join(tokens), "mine", "mine.ini")
            c_headers(rows), python_module(rows), reference_page(rows)
            outcomes.add("read")
        except SchemaError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
