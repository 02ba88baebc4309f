"""Reads the rows of a family's schema.ini. docs/adding-an-operator.md describes the format."""

import configparser
import re
from dataclasses import dataclass, field, replace
from pathlib import Path


class SchemaError(Exception):
    """A row cannot be used. The message names the file and the row."""


@dataclass(frozen=True)
class Kind:
    """One type that an argument can have, and how each language spells it."""

    name: str  # of the library's Type, without its k
    in_c: str
    value: str  # what the library's Arguments holds; empty for tensors
    in_python: str
    access: str = "Read"


_INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32")
KINDS = {
    "Tensor": Kind("Tensor", "const aclTensor*", "", "Array"),
    "Weight": Kind("Tensor", "const aclTensor*", "", "Array"),
    "Out": Kind("Tensor", "aclTensor*", "", "Array", "Write"),
    "Ref": Kind("Tensor", "aclTensor*", "", "Array", "Modify"),
    "Tensor[]": Kind("TensorList", "const aclTensorList*", "", "Sequence[Array]"),
    "Out[]": Kind("TensorList", "const aclTensorList*", "", "Sequence[Array]", "Write"),
    "Ref[]": Kind("TensorList", "const aclTensorList*", "", "Sequence[Array]", "Modify"),
    "Scalar": Kind("Scalar", "const aclScalar*", "Scalar", "float"),
    "Threshold": Kind("Scalar", "const aclScalar*", "Scalar", "float"),
    "Operand": Kind("Scalar", "const aclScalar*", "Scalar", "float"),
    "Scalar[]": Kind(
        "ScalarList", "const aclScalarList*", "std::vector<Scalar>", "Sequence[float]"
    ),
    "int64[]": Kind("IntArray", "const aclIntArray*", "std::vector<int64_t>", "Sequence[int]"),
    "float[]": Kind("FloatArray", "const aclFloatArray*", "std::vector<float>", "Sequence[float]"),
    "bool[]": Kind("BoolArray", "const aclBoolArray*", "std::vector<bool>", "Sequence[bool]"),
    "bool": Kind("Bool", "bool", "bool", "bool"),
    **{name: Kind("Integer", f"{name}_t", "int64_t", "int") for name in _INTEGERS},
    "float": Kind("Float", "float", "double", "float"),
    "double": Kind("Float", "double", "double", "float"),
    "Dtype": Kind("Dtype", "aclDataType", "int64_t", "int"),
    "String": Kind("String", "const char*", "std::string", "str"),
}

DTYPES = {
    "fp32": "ACL_FLOAT",
    "fp16": "ACL_FLOAT16",
    "bf16": "ACL_BF16",
    "fp64": "ACL_DOUBLE",
    "bool": "ACL_BOOL",
    **{
        name: f"ACL_{name.upper()}"
        for name in (*_INTEGERS, "uint64", "int4", "complex64", "complex128")
    },
}
_DTYPE_SETS = {"floats": ("fp32", "fp16", "bf16"), "integers": _INTEGERS[:5]}
_DTYPE_SETS["numbers"] = (*_DTYPE_SETS["floats"], "fp64", *_DTYPE_SETS["integers"], "bool")

PRODUCTS = ("AtlasA2", "AtlasA3", "Ascend950", "AtlasInference", "AtlasTraining", "Atlas200I")

_KEYS = {
    *("arguments", "about", "notes", "header", "cpp", "also", "top_level", "in_place"),
    *("dtypes", "leader", "products", "ulps", "function", "aicore", "examples"),
    *("promotion", "cuda", "error", "scale"),
    *("python", "python_about", "oracle", "samples", "opinfo"),
}
_ARGUMENT = re.compile(
    r"(?P<const>const )?(?P<type>\w+(?:\[\])?)(?P<optional>\?)?(?:<(?P<among>[\w| ]+)>)?"
    r" (?P<name>[a-z][A-Za-z0-9]*)(?: = (?P<default>-?\d+(?:\.\d+)?))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Argument:
    name: str
    type: str  # a key of KINDS
    is_const: bool = False  # for an output whose pointer is const in Ascend's header
    is_optional: bool = False
    dtypes: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    default: float | None = None
    example: float = 0
    same_as: int | None = None  # the output of an in-place form, which C does not pass

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def has_tensors(self) -> bool:
        return not self.kind.value

    @property
    def is_output(self) -> bool:
        return self.kind.access == "Write"


@dataclass(frozen=True)
class Row:
    name: str  # without "aclnn"
    family: str
    arguments: tuple[Argument, ...]
    header: str
    dtypes: tuple[str, ...]
    leader: int
    products: tuple[str, ...]
    ulps: tuple[float, ...]  # in fp32 and in 16 bits; empty unless it has a function of its own
    function: str  # the row whose function of elements it applies, if any
    error: float | None  # in ulps of its key `scale`; None if it is exact, or has ulps
    text: dict[str, str] = field(compare=False)  # every key, as it is written
    base: str = ""  # for an in-place form, the row that it comes from

    @property
    def has_functor(self) -> bool:
        return self.function == (self.base or self.name)

    @property
    def promotion(self) -> str:
        return self.text.get("promotion", "none")

    @property
    def runs_on_gpu(self) -> bool:
        return self.text.get("cuda") != "no"

    @property
    def in_c(self) -> list[Argument]:
        return [each for each in self.arguments if each.same_as is None]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _dtypes(text: str) -> tuple[str, ...]:
    words = [word.strip() for word in text.split("|")]
    dtypes = [dtype for word in words for dtype in _DTYPE_SETS.get(word, (word,))]
    if unknown := [dtype for dtype in dtypes if dtype not in DTYPES]:
        raise ValueError(f"{unknown[0]!r} is none of {', '.join([*_DTYPE_SETS, *DTYPES])}")
    return tuple(dtypes)


def _argument(text: str, examples: dict[str, float]) -> Argument:
    found = _ARGUMENT.fullmatch(text)
    if not found:
        raise ValueError(f"the argument {text!r} must be like 'Tensor self' or 'Out?<int32> count'")
    if found["type"] not in KINDS:
        raise ValueError(f"the type {found['type']} is none of {', '.join(KINDS)}")
    kind, among = KINDS[found["type"]], found["among"]
    if found["optional"] and not kind.in_c.endswith("*"):
        raise ValueError(f"{found['name']} cannot be optional, as C passes it by value")
    if found["default"] and not (found["optional"] and kind.name == "Scalar"):
        raise ValueError(f"{found['name']} has a default, which only an optional scalar can have")
    if among and kind.value and kind.name not in ("Integer", "String"):
        raise ValueError(f"{found['name']} cannot have a list in angle brackets")
    return Argument(
        name=found["name"],
        type=found["type"],
        is_const=bool(found["const"]),
        is_optional=bool(found["optional"]),
        dtypes=_dtypes(among) if among and not kind.value else (),
        choices=tuple(among.replace(" ", "").split("|")) if among and kind.value else (),
        default=float(found["default"]) if found["default"] else None,
        example=examples.pop(found["name"], 0),
    )


def _arguments(text: dict[str, str]) -> tuple[Argument, ...]:
    pairs = [each.partition("=") for each in text.get("examples", "").split(",") if each]
    examples = {name.strip(): float(value) for name, _, value in pairs}
    listed = [" ".join(each.split()) for each in text["arguments"].split(",")]
    arguments = tuple(_argument(each, examples) for each in listed)
    if examples:
        raise ValueError(f"examples names {next(iter(examples))}, which is no argument")
    if len({each.name for each in arguments}) != len(arguments):
        raise ValueError("two arguments have the same name")
    if all(each.kind.access == "Read" for each in arguments):
        raise ValueError("it needs an Out or a Ref")
    return arguments


def _row(name: str, family: str, text: dict[str, str]) -> Row:
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name):
        raise ValueError("its name must be like LeakyRelu, without aclnn")
    if unknown := sorted(text.keys() - _KEYS):
        raise ValueError(f"the key {unknown[0]} is none of {', '.join(sorted(_KEYS))}")
    if missing := [key for key in ("arguments", "about") if not text.get(key)]:
        raise ValueError(f"it needs the key {missing[0]}")
    arguments = _arguments(text)
    tensors = [each.name for each in arguments if each.has_tensors and not each.is_optional]
    leader = text.get("leader", tensors[0] if tensors else "")
    if leader not in tensors:
        raise ValueError("its leader must be one of its tensors that are not optional")
    products = tuple(text.get("products", "").replace(",", " ").split())
    if unknown := [each for each in products if each not in PRODUCTS]:
        raise ValueError(f"the product {unknown[0]} is none of {', '.join(PRODUCTS)}")
    ulps = tuple(float(each) for each in text["ulps"].split(",")) if "ulps" in text else ()
    if len(ulps) not in (0, 2) or (ulps and "function" in text):
        raise ValueError("ulps must be two numbers, and cannot go with function")
    if text.get("promotion", "none") not in ("none", "common", "float", "bool"):
        raise ValueError("promotion must be none, common, float or bool")
    return Row(
        name=name,
        family=family,
        arguments=arguments,
        header=text.get("header", snake_case(name)),
        dtypes=_dtypes(text.get("dtypes", "floats")),
        leader=[each.name for each in arguments].index(leader),
        products=products,
        ulps=ulps,
        function=name if ulps or text.get("function") == "own" else text.get("function", ""),
        error=float(text["error"]) if "error" in text else None,
        text=text,
    )


def _in_place(row: Row) -> list[Row]:
    """Returns the form whose first argument is its output too, if the row asks for one."""
    wanted = row.text.get("in_place", "no")
    if wanted == "no":
        return []
    first = row.arguments[0]
    outputs = [each for each in row.arguments if each.is_output]
    if wanted not in ("yes", "const"):
        raise ValueError("in_place must be yes, const or no")
    if len(outputs) != 1 or (first.kind.name, first.kind.access) != (outputs[0].kind.name, "Read"):
        raise ValueError("an in-place form needs one output, of the type of the first input")
    arguments = (
        replace(first, is_const=wanted == "const"),
        *(
            replace(each, name=first.name, same_as=0) if each.is_output else each
            for each in row.arguments[1:]
        ),
    )
    return [replace(row, name=f"Inplace{row.name}", arguments=arguments, base=row.name)]


def parse_rows(text: str, family: str, source: str) -> list[Row]:
    """Returns the rows in their order, each followed by its in-place form if it has one."""
    parser = configparser.ConfigParser(interpolation=None, delimiters="=", comment_prefixes="#")
    try:
        parser.read_string(text, source)
    except configparser.Error as error:
        raise SchemaError(str(error)) from None
    rows = []
    for name in parser.sections():
        try:
            row = _row(name, family, dict(parser[name]))
            rows += [row, *_in_place(row)]
        except ValueError as error:
            raise SchemaError(f"{source}: [{name}]: {error}") from None
    return rows


def read_rows(folders: list[Path]) -> list[Row]:
    """Returns the rows of those families, after checking the names that they give each other."""
    rows: dict[str, Row] = {}
    for folder in folders:
        path = folder / "schema.ini"
        for row in parse_rows(path.read_text("utf-8-sig"), folder.name, str(path)):
            if rows.setdefault(row.name, row) is not row:
                raise SchemaError(f"{path}: [{row.name}]: there is another row of that name")
    for row in rows.values():
        if row.function not in (
            "",
            "Copy",
            *(each.name for each in rows.values() if each.has_functor),
        ):
            raise SchemaError(f"[{row.name}]: function must be Copy, or a row that has a functor")
    return list(rows.values())
