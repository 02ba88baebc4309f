"""The manual's links and translations, and the README's commands. docs_test.sh has the C++."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import regions
import report
from update import LISTING, translations

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def prose(page):
    return LISTING.sub("", page.read_text())


def anchors(page):
    """These follow GitHub's rule."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    targets = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readmes_lead_to_every_page():
    linked = {target for name in ROOT.glob("README*.md") for target, _ in links(name)}
    assert set(PAGES) <= linked


@pytest.mark.parametrize("chinese", sorted(translations()), ids=lambda page: page.name)
def test_a_chinese_page_matches_its_english_one(chinese):
    def outline(page):
        return re.findall(r"^(?:#+ |\|)", prose(page), re.M)

    english = translations()[chinese]
    assert LISTING.findall(chinese.read_text()) == LISTING.findall(english.read_text())
    assert outline(chinese) == outline(english)
    assert "由语言模型撰写" in chinese.read_text()


def test_the_benchmark_writes_every_table_of_figures():
    page = (ROOT / "docs/performance.md").read_text()
    assert "|" not in regions.filled(page, dict.fromkeys([*report.TABLES, "machine"], ""))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.04449, "0.044"), (0.996, "1.0"), (2, "2.0"), (9.96, "10"), (138, "140"), (1461, "1,500")],
)
def test_a_speed_has_two_digits(value, text):
    assert report.rounded(value) == text


def test_the_pages_name_the_versions_of_the_npu_extra():
    extra = re.search(r"^npu = (.*)", (ROOT / "pyproject.toml").read_text(), re.M)[1]
    command = "pip install " + " ".join(re.findall(r'"(.+?)"', extra))
    for page in ("README.md", "docs/pytorch.md"):
        assert command in (ROOT / page).read_text()


def readme_steps():
    """Each listing of commands that has its output after it, without the lines that download."""
    listings = LISTING.findall((ROOT / "README.md").read_text())
    for commands, output in zip(listings, listings[1:], strict=False):
        if output.startswith("```text") and "torch_npu" not in commands:
            lines = commands.splitlines()[1:-1]
            script = "\n".join(line for line in lines if not line.startswith(("pip ", "hf ")))
            yield script, output.removeprefix("```text\n").removesuffix("```")


def on_a_terminal(script, folder):
    """Returns the lines that stay on the screen. Some messages are shown only on a terminal."""
    spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
    command = [sys.executable, "-c", spawn, "env", "NO_COLOR=1", "bash", "-ec", script]
    shown = subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL).decode()
    return re.sub(r".*\r", "", shown.replace("\r\n", "\n"))


def test_the_readme_shows_what_its_commands_print(tmp_path):
    model = [sys.executable, ROOT / "demo/make_model.py", tmp_path / "model.safetensors"]
    subprocess.run(model, check=True)
    steps = list(readme_steps())
    assert len(steps) == 4
    for script, shown in steps:
        printed = on_a_terminal(script, tmp_path)
        if "safetensors" in script:
            # The README's figures are those of a larger model.
            shown, printed = (re.sub(r"\d[\d.]*", "N", each) for each in (shown, printed))
        pattern = re.escape(shown).replace(re.escape("...\n"), ".*")
        assert re.fullmatch(pattern, printed, re.S), printed
