"""The suffixes of lesson and homework files, known without the code that reads them."""

LESSON = ".slopewise-lesson"
TEACHER, STUDENTS, HAND_IN = ".slopewise-teacher", ".slopewise-homework", ".slopewise-handin"
HOMEWORK = TEACHER, STUDENTS, HAND_IN
