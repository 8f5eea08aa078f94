import json
import random
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from model.cli.run import run
from model.document.numbers import parse_readings
from model.presentation.listing import Listing
from model.support.decimal_mark import decimal_points, field_at_rest, set_decimal_mark
from model.support.formatting import format_exact, format_number
from model.support.i18n import _, ngettext
from model.teaching.homework import files
from model.teaching.homework.gradebook import save_gradebook
from model.teaching.homework.marking import mark_folder
from tests.homework import hand_in, line_assignment


@pytest.fixture
def comma():
    set_decimal_mark(",")


@pytest.fixture
def command(tmp_path, capsys):
    rows = "".join(f"{x},{(x - 3) ** 2 + 0.37 * (x % 3) + 0.5}\n" for x in range(7))
    (path := tmp_path / "bowl.csv").write_text("x,y\n" + rows)

    def output(*options, language="vi"):
        assert run(["fit", str(path), "--language", language, *options], None) == 0
        return capsys.readouterr().out

    return output


@pytest.mark.parametrize(
    "options",
    [
        ("--degree", "2", "--inverse", "4.5", "--predict", "1.5", "--diagnostics"),
        ("--formula", "a + b*(x - 2.5)^2"),
        ("--ridge", "0.25"),
    ],
)
def test_a_command_in_vietnamese_writes_no_decimal_point(command, options):
    text = command(*options)
    assert re.search(r"\d,\d", text)
    assert not re.search(r"\d\.\d", text)


def test_two_roots_are_separated_by_a_semicolon(command):
    assert re.search(r"1,\d+; 4,\d+", command("--degree", "2", "--inverse", "4.5"))


def test_json_is_the_same_in_both_languages(command):
    options = "--formula", "a + b*(x - 2.5)^2", "--json"
    assert json.loads(command(*options)) == json.loads(command(*options, language="en"))


def test_a_count_does_not_look_like_a_decimal(comma):
    assert ngettext("{count:,} row", "{count:,} rows", 1000).format(count=1000) == "1\xa0000 rows"
    more = _("{items} and {count:,} more").format(items="a, b", count=12345)
    assert more == "a, b and 12\xa0345 more"


@pytest.mark.parametrize("file_mark", [None, ".", ","])
def test_a_field_at_rest_reads_back_as_the_same_numbers(comma, file_mark):
    dice = random.Random(0)
    for _case in range(500):
        numbers = tuple(
            round(dice.uniform(-1, 1) * 10 ** dice.randint(0, 5), dice.randint(0, 5))
            for _number in range(dice.randint(1, 3))
        )
        shown = field_at_rest("  ".join(map(format_exact, numbers)))
        assert "." not in shown
        assert parse_readings(shown, file_mark) == numbers


def test_copied_cells_have_points_and_words_keep_their_commas(comma):
    listing = Listing("", rows=[("1,2-diol", "−1,5", "0,5 … 2,5", "1,5; 4,5", "99,5 %")])
    assert listing.for_spreadsheet() == "1,2-diol\t-1.5\t0.5 … 2.5\t1.5, 4.5\t99.5 %\n"


def test_an_export_on_one_thread_leaves_the_comma_on_another(comma):
    with decimal_points(), ThreadPoolExecutor(1) as other:
        assert (format_number(1.5), other.submit(format_number, 1.5).result()) == ("1.5", "1,5")


def test_homework_files_and_the_gradebook_are_the_same(tmp_path):
    assignment = line_assignment()

    def written(folder):
        (handed_in := folder / "in").mkdir(parents=True)
        copies = files.copy_paths(folder / "hw.slopewise-teacher")
        files.save_copies(*copies, assignment)
        contents = []
        for path in *copies, hand_in(handed_in, assignment, "S1"):
            with zipfile.ZipFile(path) as archive:
                contents += [archive.read(name) for name in archive.namelist() if "json" in name]
        assert contents
        save_gradebook(folder / "marks.csv", mark_folder(assignment, handed_in))
        return contents, (folder / "marks.csv").read_bytes()

    before = written(tmp_path / "point")
    set_decimal_mark(",")
    assert written(tmp_path / "comma") == before
