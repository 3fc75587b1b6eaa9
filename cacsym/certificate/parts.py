"""What the parts of every kind of certificate are made of."""

from msgspec import Struct


class Part(Struct, frozen=True, omit_defaults=True):
    """A JSON object, with its fields in this order. A field that has its default is left out."""


class Natural(int):
    """A whole number that may be too long for other programs' JSON, and is written as a string."""
