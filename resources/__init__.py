"""Examples, lessons, translations, icons and templates."""

from pathlib import Path

ROOT = Path(__file__).parent
