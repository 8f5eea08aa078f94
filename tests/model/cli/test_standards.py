import json

from model import cli


def test_many_standards_are_sampled_across_the_table(tmp_path, capsys):
    rows = "".join(f"{x},{2 * x + x % 3}\n" for x in range(1, 4992))
    (path := tmp_path / "long.csv").write_text(f"x,y\n{rows}")
    assert cli.run(["fit", str(path), "--calibration", "--json", "--language", "en"], None) == 0
    standards = json.loads(capsys.readouterr().out)["standards"]
    assert [standard["row"] for standard in standards] == list(range(1, 4992, 10))
