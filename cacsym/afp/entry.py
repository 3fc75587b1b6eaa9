"""The entry as a whole: finding its folder, and what a name means at each place in it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from cacsym.afp.theories import Declaration, Scope, past_limit, read_theory
from cacsym.atomic import FilePath
from cacsym.errors import InputError, LimitError
from cacsym.files.disk import read_text

SESSION = "Deep_Learning"
MAIN_THEORY = "DL_Fundamental_Theorem_Network_Capacity"
BASE_LOCALE = "deep_model_correct_params"
LOCALE = "deep_model_correct_params_y"

MAX_BYTES = 2_000_000
#: For the theories, for the locales, and for the declarations of one name.
MAX_ALIKE = 100


class Entry:
    """The declarations of some theories, given as a mapping from name to text."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        files = {name: read_theory(name, text) for name, text in texts.items()}
        self.theories = frozenset(files)
        self.declarations = [found for file in files.values() for found in file.declarations]
        self.holes = [hole for file in files.values() for hole in file.holes]
        imports = {
            name: [imported.removeprefix(f"{SESSION}.") for imported in file.imports]
            for name, file in files.items()
        }
        parents = {
            found.name: [part.tokens[0] for part in found.parts if part.role == "head"]
            for found in self.declarations
            if found.kind == "locale"
        }
        if max(len(imports), len(parents)) > MAX_ALIKE:
            raise past_limit(SESSION, f"{MAX_ALIKE} theories and {MAX_ALIKE} locales")
        self._imports, self._parents = _ancestors(imports), _ancestors(parents)
        self._by_name: dict[str, list[Declaration]] = defaultdict(list)
        #: The definitions of overloaded operators, by type.
        self.instances: dict[str, list[Declaration]] = defaultdict(list)
        for found in self.declarations:
            self.instances[found.instance_of].append(found)
            for name in {found.name, found.notation, *_type_constants(found)} - {""}:
                self._by_name[name].append(found)
                if len(self._by_name[name]) > MAX_ALIKE:
                    raise past_limit(found.place, f"{MAX_ALIKE} declarations of one name")

    def named(self, name: str, kind: str) -> list[Declaration]:
        """Every declaration of this name and kind, in whichever theory and locale."""
        return [d for d in self._by_name.get(name, []) if (d.name, d.kind) == (name, kind)]

    def resolve(self, name: str, scope: Scope) -> Declaration | None:
        """What a word of a term stands for: the latest declaration in sight, or none here.

        A constructor, and the `Abs_` and `Rep_` of a typedef, give their type's declaration.
        """
        *qualifiers, base = name.split(".")
        visible = [
            found
            for found in self._by_name.get(base, [])
            if found.kind != "lemma"
            and set(qualifiers) <= {found.scope.theory, found.scope.locale, "local"}
            and self._sees(scope, found.scope)
        ]
        return max(visible, key=self._precedence, default=None)

    def meant_by(self, words: Iterable[str], scope: Scope) -> list[Declaration]:
        """The declarations that these words refer to, and the locale that they stand in."""
        found = (self.resolve(word, scope) for word in dict.fromkeys((scope.locale, *words)))
        return [declaration for declaration in dict.fromkeys(found) if declaration is not None]

    def with_dependencies(self, declarations: list[Declaration]) -> list[Declaration]:
        """These, and all that their statements mention, directly or not."""
        import networkx as nx

        return [found for layer in nx.bfs_layers(self._mentions, declarations) for found in layer]

    @cached_property
    def _mentions(self) -> Any:
        """The graph from each declaration to those that its statement names."""
        import networkx as nx

        return nx.from_dict_of_lists(
            {d: self.meant_by(d.words, d.scope) for d in self.declarations}, nx.DiGraph
        )

    def _sees(self, here: Scope, there: Scope) -> bool:
        """Whether a name that is declared `there` can be used `here`."""
        if there.locale and there.locale not in self._parents.get(here.locale, [here.locale]):
            return False
        if there.theory == here.theory:
            return there.position <= here.position
        return there.theory in self._imports.get(here.theory, [])

    def _precedence(self, declaration: Declaration) -> tuple[bool, int, int]:
        """A sort key: of the visible declarations of one name, the greatest hides the others."""
        theory, locale, position = declaration.scope
        return bool(locale), len(self._imports[theory]), position


def _type_constants(declaration: Declaration) -> Iterable[str]:
    if declaration.command == "typedef":
        return f"Abs_{declaration.name}", f"Rep_{declaration.name}"
    return declaration.constructors


def _ancestors(parents: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """Each theory or locale with all that it builds on, itself included."""
    import networkx as nx

    graph = nx.from_dict_of_lists(dict(parents), nx.DiGraph)
    return {name: {name, *nx.descendants(graph, name)} for name in parents}


def read_entry(directory: FilePath) -> Entry:
    """Read Deep_Learning from an AFP root, its `thys` folder, or the entry's own folder."""
    try:
        files = sorted(entry_folder(Path(directory)).glob("[!.]*.thy"))
        files = [file for file in files if file.is_file()]
        if sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise LimitError(
                f"{directory}: the theories pass the limit of {MAX_BYTES:,} bytes; "
                f"name a folder that holds {SESSION} alone"
            )
        entry = Entry({file.stem: read_text(file) for file in files})
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    _require_shared_weights(entry)
    return entry


def entry_folder(directory: Path) -> Path:
    for folder in (directory / "thys" / SESSION, directory / SESSION, directory):
        if any(folder.glob("DL_*.thy")) and not folder.name.startswith("Jordan"):
            return folder
    found = f"no theories of {SESSION}" if directory.is_dir() else "no such folder"
    raise InputError(
        f"{directory}: expected an AFP root, its thys folder or thys/{SESSION}, found {found}"
    )


def _require_shared_weights(entry: Entry) -> None:
    locales = entry.named(BASE_LOCALE, "locale")
    declarations = [*locales, *entry.named("count_weights", "definition")]
    if locales and not any("bool" in found.words for found in declarations):
        raise InputError(
            f"{locales[0].place}: this version of {SESSION} is from before shared weights "
            "(February 2018); use the 2018 release of the AFP or a later one"
        )
