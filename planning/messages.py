"""Puts a stored message into words, in the active language."""

from importlib import import_module
from typing import Any

from django.utils.translation import gettext

from ml.messages import Message


def say(message: Message) -> str:
    """The text of code `package.name`, which is `TEXTS[name]` in `planning.package.messages`."""
    package, name = message["code"].split(".")
    template = import_module(f"planning.{package}.messages").TEXTS[name]
    return str(template).format(**{key: _spell(value) for key, value in message["values"].items()})


def in_words(message: Message) -> dict[str, Any]:
    """For scripts: the code and values to act on, and the text to show."""
    return {**message, "text": say(message)}


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return say({"code": value["code"], "values": value["values"]})
    if isinstance(value, list):
        # Translators: what stands between the items of a list.
        return gettext(", ").join(map(_spell, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
