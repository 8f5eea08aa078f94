"""The one error that users are meant to see."""


class Refusal(ValueError):
    """There is no answer. The message is translated and names the cause and the way out."""
