from model import cli
from model.teaching.homework import files
from tests.homework import hand_in, line_assignment


def test_mark_prints_the_marks_and_keeps_an_existing_gradebook(tmp_path, capsys):
    assignment, out = line_assignment(), tmp_path / "marks.csv"
    teachers, students = files.copy_paths(tmp_path / "hw.slopewise-teacher")
    files.save_copies(teachers, students, assignment)
    (folder := tmp_path / "in").mkdir()

    def run(copy, *options):
        arguments = ["mark", str(copy), str(folder), "--language", "en", *map(str, options)]
        assert cli.is_command(arguments)
        return cli.run(arguments, None), *capsys.readouterr()

    assert run(teachers)[::2] == (2, "The folder holds no hand-in for this assignment.\n")
    hand_in(folder, assignment, "S1")
    (folder / "essay.docx").write_text("no")
    status, text, notes = run(teachers, "--out", out)
    assert status == 0 and "essay.docx" in notes
    assert text.splitlines()[2].split() == ["S1", "An", "5", "2", "1", "1", "1", "?"]
    assert "S1,An,5,2,1,1,1," in out.read_text("utf-8-sig")
    assert "--replace" in run(teachers, "--out", out)[2]
    assert run(teachers, "--out", out, "--replace")[0] == 0
    assert "not a teacher’s copy" in run(students)[2]
