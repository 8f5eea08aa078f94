"""The command line."""

from model.commands.run import is_command, run

__all__ = ["is_command", "run"]
