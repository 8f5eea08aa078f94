import re
from pathlib import Path

import msgspec
import pytest

from model.refusal import Refusal
from model.support.i18n import set_language
from model.teaching.lessons import lessons, read_lesson
from model.teaching.lessons.changes import CHANGES
from model.teaching.lessons.files import listed
from model.teaching.lessons.judging import Reply, verdict
from model.teaching.lessons.quantities import QUANTITIES
from model.teaching.lessons.schema import Lesson, LessonStep
from model.teaching.lessons.staging import MARKS, PARTS, TABS, staged

DOCS = Path(__file__).parents[3] / "docs"
STEP = '[[steps]]\ntext = "Look."\n'
NEW = f"version = 2\n{STEP}"
DATA = '[data]\ny = "b"\nx = ["a"]\n'
COLUMNS = 'columns = [{name = "a", values = [1, 2, 3]}, {name = "b", values = [2, 4, 6]}]\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "own.toml").write_text(f'title = "Own"\n{text}', "utf-8")
        return read_lesson(path)

    return read


def judged(lesson, typed, number=0):
    return verdict(lesson, number, 0, staged(lesson.scene(number), 0), Reply(typed))


def texts_of(part):
    for name, value in msgspec.structs.asdict(part).items():
        if name in ("title", "text", "hint", "why", "say") and value:
            yield value
        elif name in ("steps", "choices", "mistakes"):
            yield from (text for each in value for text in texts_of(each))


@pytest.mark.parametrize("path", listed(), ids=lambda path: path.stem)
def test_every_lesson_explains_itself_in_both_languages(path):
    lesson = read_lesson(path)
    for text in (text for text in texts_of(lesson) if not str(text).isdigit()):
        assert set(text) == {"en", "vi"}
        assert not re.search(r"\d\.\d|tay nắm|năm lần", text["vi"])
    for step in lesson.steps:
        assert step.why
        assert step.hint or step.choices
        assert step.predict or all(choice.say or choice.right for choice in step.choices)


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.parametrize("scene", [{}, {"game_round": 3}, {"example": "tablets"}])
def test_every_quantity_can_be_asked_for_with_or_without_a_fit(quantity, scene):
    lesson = Lesson(title="", steps=[LessonStep(text="", answer=quantity)], version=2, **scene)
    found = judged(lesson, "-98765")
    assert found.text
    assert not found.done


@pytest.mark.parametrize("typed", ["0.991", "0,991", "0.99", "99 %", "99,1%", "99.1", "R2 = 0.99"])
def test_a_share_is_typed_in_any_usual_way(typed):
    assert judged(lessons()[6], typed, number=1).right


@pytest.mark.parametrize("typed", ["", "1", "100 %", "0.99 %", "9.9", "0.5; 0.99", "nan"])
def test_what_is_not_that_share_is_refused(typed):
    assert not judged(lessons()[6], typed, number=1).done


def test_a_teacher_can_bring_data_without_a_title_or_a_credit(read):
    lesson = read(f'{DATA}{COLUMNS}{STEP}answer = "slope"')
    assert [judged(lesson, typed).right for typed in ("2,0", "3", "two")] == [True, False, False]


def test_an_unversioned_lesson_may_have_columns_of_different_lengths(read):
    columns = COLUMNS.replace("1, 2, 3", "1, 2, 3, 4")
    lesson = read(f'{DATA}{columns}{STEP}answer = "slope"\n{STEP}answer = "rows"')
    assert judged(lesson, "2").right and judged(lesson, "4", number=1).right


@pytest.mark.parametrize("half", ['goal = "r2"', "at_most = 1"])
def test_half_a_goal_asks_for_nothing_in_an_unversioned_lesson(read, half):
    assert not read(STEP + half).steps[0].is_judged


@pytest.mark.parametrize("guide", ["teachers-guide.md", "teachers-guide.vi.md"])
def test_the_lesson_in_the_guide_opens(guide, tmp_path):
    example = re.search(r"```toml\n(.*?)```", (DOCS / guide).read_text("utf-8"), re.DOTALL)[1]
    (path := tmp_path / "guide.toml").write_text(example, "utf-8")
    assert judged(read_lesson(path), "-11.4").right


@pytest.mark.parametrize("guide", ["teachers-guide.md", "teachers-guide.vi.md"])
def test_the_guide_names_everything_that_a_lesson_can(guide):
    words = set(re.findall(r"`([\w.]+)`", (DOCS / guide).read_text("utf-8")))
    keys = {*Lesson.__struct_fields__, *LessonStep.__struct_fields__} - {"screen", "asked"}
    assert {*keys, *QUANTITIES, *CHANGES, *PARTS, *MARKS, *TABS} - words == set()


MISTAKES = [
    ("= =", "Line 2 is not valid"),
    (f"{STEP}tolerance = 0,5", "Line 4 is not valid"),
    ("", "key “steps”: It is missing"),
    ("steps = []", "at least one step"),
    (f"version = 3\nnovelty = 1\n{STEP}", "key “version”.*newer"),
    (f'example = "nope"\n{STEP}', "key “example”: “nope”"),
    (f"game_round = 9\n{STEP}", "key “game_round”.*9"),
    (f"{STEP}[[steps]]\n", "step 2, key “text”: It is missing"),
    (f'{STEP}{STEP}tab = "fitt"', "step 2, key “tab”: “fitt” is not one of fit"),
    (f'{STEP}answer = "slop"', "step 1, key “answer”: “slop”"),
    (f'{STEP}answer = "slope"\ntolerance = -1', "step 1, key “tolerance”"),
    (f'{STEP}answer = "slope"\ntolerance = nan', "step 1, key “tolerance”"),
    (f'{NEW}goal = "r2"', "step 1, key “goal”: It needs at_least"),
    (f'{STEP}goal = "r2"\nat_least = 2\nat_most = 1', "step 1, key “at_least”: It is above"),
    (f"{NEW}at_most = 1", "step 1, key “at_most”: It needs goal"),
    (f'{STEP}hnit = "a"', "step 1, key “hnit”: No such key"),
    (f'{STEP}at_least = "a"', "step 1, key “at_least”: .*wrong kind"),
    (f"{STEP}degree = 2", "step 1, key “degree”: It needs version = 2"),
    (DATA.replace('"b"', '"c"') + COLUMNS + STEP, "key “data”: .*no column “c”"),
    ("version = 2\n" + DATA + COLUMNS.replace(", 6", "") + STEP, "key “data.columns”"),
    (DATA + "columns = []\n" + STEP, "key “data”"),
    (f'{NEW}show = ["equaton"]', "step 1, key “show”: “equaton”"),
    (f'{NEW}x = ["Yaers"]', "step 1, key “x”"),
    (f"{NEW}continues = true", "step 1, key “continues”: It needs changes"),
    (f"{NEW}continues = true\ndegree = 2", "step 1, key “degree”: .*only tab"),
    (f"{NEW}degree = 99", "step 1, key “degree”"),
    (f"{NEW}options.rigde = 1", "step 1, key “options”"),
    (f"{NEW}line = [1]", "step 1, key “line”"),
    (f"{NEW}axes = [1, 0, 0, 1]", "step 1, key “axes”"),
    (f"{NEW}then.left_out = [6]", "step 1, key “then.left_out”: It runs from 1 to 5"),
    (f"{NEW}moved = [{{row = 1}}]", "step 1, key “moved.y”: It is missing"),
    (f'{NEW}goal = "r2"\nat_most = 1', "step 1, key “goal”: It needs changes"),
    (f'{NEW}choices = [{{text = "a"}}, {{text = "b"}}]', "step 1, key “choices”"),
    (f'{NEW}answer = 1\nmistakes = [{{say = "a"}}]', "step 1, key “mistakes”"),
    (f'{NEW}made = {{formula = "x+", low = 0, high = 1, count = 9, noise = 1}}', "key “made”"),
]


@pytest.mark.parametrize(("text", "words"), MISTAKES)
def test_a_mistake_is_refused_by_file_step_and_key(read, text, words):
    with pytest.raises(Refusal, match=f"own.toml.*{words}"):
        read(text)


@pytest.mark.parametrize("text", [text for text, _words in MISTAKES])
def test_no_english_from_the_parser_reaches_a_vietnamese_teacher(read, text):
    set_language("vi")
    with pytest.raises(Refusal) as refusal:
        read(text)
    assert not re.search(r"Expected|Object|Invalid|\$|\bat line", str(refusal.value))


@pytest.mark.parametrize(
    ("number", "typed"),
    [(1, "2.3 months"), (1, "2,3 tháng"), (1, "2.3days"), (1, "2.3 (Weeks)"), (0, "-11.4/month")],
)
def test_a_wrong_unit_of_time_is_pointed_out(number, typed):
    found = judged(lessons()[0], typed, number)
    assert not found.done
    assert "unit" in found.text


@pytest.mark.parametrize(
    ("number", "typed"),
    [(1, "2.3"), (1, "2.3 Years"), (1, "2,3 năm"), (1, "d = 2.3 yr"), (0, "-11.4 units a year")],
)
def test_the_right_unit_of_time_or_none_passes(number, typed):
    assert judged(lessons()[0], typed, number).right


@pytest.mark.parametrize(
    "text",
    [
        f"x = {'[' * 600}{']' * 600}\n{STEP}",
        f"x = {'{a = ' * 600}1{'}' * 600}\n{STEP}",
        f"{'a.' * 3000}a = 1\n{STEP}",
        f"seed = {'9' * 5000}\n{NEW}",
        f"version = {'9' * 400}\n{STEP}",
        f"seed = 0x{'f' * 5000}\n{NEW}",
        *(f"{NEW}{key} = {'9' * 400}" for key in ("answer", "tolerance", "degree", "draws")),
        *(f"{NEW}{key} = 0x{'f' * 5000}" for key in ("rate", "degree", "stage", "options.ridge")),
        *(f"{NEW}{key} = [0x{'f' * 5000}]" for key in ("left_out", "find", "only_rows")),
        DATA + COLUMNS.replace("6", "9" * 400) + STEP,
    ],
    ids=lambda text: text.replace(NEW, "")[:16],
)
def test_deep_nesting_and_huge_integers_are_refused(read, text):
    with pytest.raises(Refusal, match=r"own\.toml"):
        read(text)
