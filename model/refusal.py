"""The one error that users are meant to see."""


class Refusal(ValueError):
    """An error for the user, whose translated message names the cause and how to put it right."""
