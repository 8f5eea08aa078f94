import pytest

from model.analysis.analysis import Analysis
from model.refusal import Refusal
from model.teaching.lessons import QUANTITIES, Situation, Step, lessons, read_lesson

STEP = '[[steps]]\ntext = "Look."\n'
DATA = '[data]\ntitle = "t"\ncredit = "c"\ny = "b"\nx = ["a"]\n'
COLUMNS = 'columns = [{name = "a", values = [1, 2, 3]}, {name = "b", values = [2, 4, 6]}]\n'


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.title["en"])
def test_every_lesson_starts_in_both_languages_and_refuses_a_wrong_answer(lesson):
    document, game = lesson.start(0)
    now = Situation(Analysis(document), game=game)
    for step in lesson.steps:
        assert set(step.text) == {"en", "vi"}
        assert not step.answer or step.objection(now, "-98765")


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.parametrize("lesson", [0, -1])
def test_every_quantity_can_be_asked_for_with_or_without_a_fit(quantity, lesson):
    document, game = lessons()[lesson].start(0)
    assert Step("", answer=quantity).objection(Situation(Analysis(document), game=game), "-98765")


def test_a_teacher_can_bring_data(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(f'title = "Own"\n{DATA}{COLUMNS}{STEP}answer = "slope"')
    lesson = read_lesson(path)
    now = Situation(Analysis(lesson.start(0)[0]))
    assert [lesson.steps[0].objection(now, typed) is None for typed in ("2,0", "3", "two")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("= =", "line 2"),
        ("", "steps"),
        ("steps = []", "at least one step"),
        (f'example = "nope"\n{STEP}', "nope"),
        (f"game_round = 9\n{STEP}", "9"),
        (f'{STEP}answer = "slop"', "slop"),
        (f'{STEP}hnit = "a"', "hnit"),
        (f'{STEP}at_least = "a"', "at_least"),
        (DATA.replace('"b"', '"c"') + COLUMNS + STEP, "no column “c”"),
    ],
)
def test_a_malformed_lesson_is_refused_by_name(tmp_path, text, words):
    path = tmp_path / "bad.toml"
    path.write_text(f'title = "Bad"\n{text}')
    with pytest.raises(Refusal, match=f"bad.toml.*{words}"):
        read_lesson(path)
