from gui.support.desktop_entry import FILE_TYPES
from scripts.downloads import file_type_macro


def test_the_installer_names_every_file_type_in_both_languages():
    lines = list(file_type_macro())[1:-1]
    assert [line.split()[2] for line in lines] == list(FILE_TYPES)
    assert lines[0].endswith('.slopewise Slopewise.Project "Slopewise project" "Dự án Slopewise"')
