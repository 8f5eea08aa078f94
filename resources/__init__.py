"""Examples, lessons, translations, icons and templates."""

from pathlib import Path

ROOT = Path(__file__).parent
DOCS = ROOT / "docs" if (ROOT / "docs").is_dir() else ROOT.parent / "docs"
"""A wheel and a bundle carry the manual in here; a checkout has it at the top."""
ICON = ROOT / "icons" / "slopewise.svg"
