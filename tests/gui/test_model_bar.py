import numpy as np

from tests.gui.test_shaping import open_rows


def test_each_of_many_predictors_can_be_transformed_and_multiplied(app):
    values = np.random.default_rng(0).uniform(1, 2, (11, 20))
    app.load(**dict(zip("abcdefghijy", values, strict=True)))
    button = app.panes.model_bar.x_button
    app.tick(button, "All other columns")
    assert button.text() == "10 columns"
    app.tick(button, "Transform", "Transform i", "log(i)")
    app.tick(button, "Powers and products", "h", "g·h")
    document = app.session.document
    assert {"log(i)", "g*h"} < {x.label(document.table) for x in document.spec.xs}
    assert button.text() == "11 terms"


def test_groups_have_no_degree(app, tmp_path):
    open_rows(app, tmp_path, "diet,y", zip("aabbcc", [1, 2, 4, 5, 7, 9], strict=True))
    bar = app.panes.model_bar
    assert (bar.x_button.text(), bar.degree.isVisible()) == ("diet", False)
