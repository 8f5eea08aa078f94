"""Guided lessons: TOML files whose steps set a scene, ask something, and judge the reply."""

from model.teaching.lessons.files import lessons, read_lesson

__all__ = ["lessons", "read_lesson"]
