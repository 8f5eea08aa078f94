"""Migrates `project.json` from format 1 to format 2."""

from typing import Any

Json = dict[str, Any]
_TRANSFORMS = {
    "none": "{}",
    "reciprocal": "1/{}",
    **{name: f"{name}({{}})" for name in ("log", "log10", "sqrt", "exp")},
}
_PINNED_FIGURES = "n", "size", "mse", "leave_one_out_mse", "r2", "adjusted_r2"


def _term(term: Json) -> str:
    def written(factor: Json) -> str:
        base = _TRANSFORMS[factor["transform"]].format(f"${factor['column']}")
        return base if factor["power"] == 1 else f"{base}^{factor['power']}"

    return "; ".join(map(written, term["factors"]))


def _pin(old: Json) -> Json:
    named = zip(_PINNED_FIGURES, old["figures"], strict=False)
    figures = {name: value for name, value in named if value is not None}
    # Only the way in which R² was adjusted tells that the fit had no intercept.
    if figures.keys() >= {"n", "size", "r2", "adjusted_r2"} and figures["r2"] < 1:
        n, size, r2, adjusted = (figures[name] for name in ("n", "size", "r2", "adjusted_r2"))
        if (1 - adjusted) * (n - size) / (1 - r2) > n - 0.5:
            figures |= {f"{name}_uncentred": figures.pop(name) for name in ("r2", "adjusted_r2")}
    return old | {"figures": list(figures.items()), "footing": None}


def migrated(old: Json) -> Json:
    """The JSON in format 2. New fields are left out wherever their defaults are right."""
    settings = dict(old["settings"])
    spec, study = settings.pop("spec"), settings["shelf_life"]
    # Whoever set a limit had chosen y.
    y_is_chosen = spec["y"] and (study["lower"], study["upper"]) != (None, None)
    settled = [factor["column"] for factor in spec["y"]["factors"]] if y_is_chosen else []
    settings |= {
        "criteria": None,
        "shelf_life": study | {"settled": settled},
        "pin": settings["pin"] and _pin(settings["pin"]),
        "set_aside": [],
    }
    terms = {"y": spec["y"] and _term(spec["y"]), "xs": list(map(_term, spec["xs"]))}
    return old | {"spec": spec | terms, "settings": settings, "filters": [], "stacked_from": []}
