"""The .slopewise file. Each version of its format has strict structs of its own."""

from model.files.project.archive import SUFFIX, Project, load_project, save_project, write_project

__all__ = ["SUFFIX", "Project", "load_project", "save_project", "write_project"]
