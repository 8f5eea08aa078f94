"""The command line."""

from model.cli.run import is_command, run

__all__ = ["is_command", "run"]
