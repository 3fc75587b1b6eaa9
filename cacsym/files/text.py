from cacsym.files.arrays import Array
from cacsym.files.places import Place


def read_text(text: str, name: str, count: int) -> Array:
    fields = text.replace(",", " ").split()
    return Array((len(fields),), fields, Place(name))
