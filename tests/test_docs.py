import json
import re
from pathlib import Path

import pytest

from gui.views.window.manual import anchor_of
from model import cli
from model.kinds.registry import KINDS

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
COMMAND_LINE = (ROOT / "docs" / "command-line.md").read_text("utf-8")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
STUDY = "Lot,Storage,Month,Assay\n" + "".join(
    f"{lot},{celsius} °C,{month},{100 - rate * month + (month + ord(lot)) % 4 / 20}\n"
    for lot in "AB"
    for celsius, rate in ((25, 0.1), (30, 0.2), (40, 0.6))
    for month in (0, 3, 6, 9)
)
STANDARDS = "x,y,group,passed\n" + "".join(
    f"{x},{100 * 0.7**x + turn + 50 * (x * turn == 3)},{group},{(x + turn) // 4 % 2}\n"
    for x in range(1, 8)
    for turn, group in enumerate("ab")
)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_page_and_its_heading(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _hash, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in map(anchor_of, headings), link


def test_the_page_names_every_option_and_no_other(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # Wrapping would break options at their hyphens.

    def help_of(*command):
        with pytest.raises(SystemExit):
            cli.run([*command, "--help"], None)
        return capsys.readouterr().out

    overview = help_of()
    commands = re.findall(r"^    ([a-z-]+)  ", overview, re.MULTILINE)
    offered = OPTION.findall(" ".join([overview, *map(help_of, commands)]))
    assert set(OPTION.findall(COMMAND_LINE)) == set(offered)


@pytest.mark.parametrize("name", KINDS)
def test_the_page_names_every_kind(name):
    assert f"`{name}`" in COMMAND_LINE


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize(
    ("table", "command"),
    [
        (STANDARDS, "fit --y y --x x --inverse 40 --predict 2 --criteria ligand --diagnostics"),
        (STANDARDS, "fit --y y --x x group --seed 1"),
        (STANDARDS, "fit --y y --x x --model exponential"),
        (STANDARDS, "fit --y y --x x --model huber --diagnostics"),
        (STANDARDS, "fit --y passed --x x --model logistic --ridge 0.1 --seed 1"),
        (STANDARDS, "fit --y y --x x --by group --model exponential"),
        (STUDY, "shelf-life --lower 95 --storage-temperature 25"),
    ],
    ids=["calibration", "groups", "curve", "huber", "logistic", "by", "stability"],
)
def test_the_page_names_every_key_of_the_json(table, command, tmp_path, capsys):
    (path := tmp_path / "table.csv").write_text(table, "utf-8")
    name, *options = command.split()
    assert cli.run([name, str(path), *options, "--json"], None) == 0
    keys = keys_in(json.loads(capsys.readouterr().out))
    assert {key for key in keys if f"`{key}`" not in COMMAND_LINE} == set()


@pytest.mark.parametrize("name", ["teachers-guide", "homework"])
def test_a_translation_has_the_same_steps_and_decimal_numbers(name):
    def outline(page):
        text = re.sub(r"`.*?`", "", prose(ROOT / "docs" / page))
        numbers = re.findall(r"\d+[.,]\d+", text)
        marks = re.findall(r"^(?:#+|\d\.|-|\|) ", text, re.MULTILINE)
        return marks, [number.replace(",", ".") for number in numbers]

    assert outline(f"{name}.vi.md") == outline(f"{name}.md")
