"""`export_isabelle`: theories that instantiate the AFP's theorem at certificates' parameters.

Only numbers that the checker has verified go into them, never a user's text.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from textwrap import fill
from typing import Any

from cacsym.afp.instances import Instance, instance_of, what_is_beyond
from cacsym.afp.probes import Case
from cacsym.afp.session import MARK, require_session_folder, write_session
from cacsym.atomic import FilePath
from cacsym.certificate import Certificate
from cacsym.errors import InputError
from cacsym.folders import certificates_in

Exportable = Certificate | FilePath
_SCOPE = "The AFP's theorem is about a full-depth rs, against depth 1, for almost all weights."

# `unfolding` only rewrites, so simp never sees the power r ^ N_half. The two counting lemmas
# keep it from unfolding both children of every pool, which would take N steps. The entry's
# N_half is polymorphic, and simp proves its value only at a known type.
_THEORY = r"""{mark}

theory {name}
  imports Deep_Learning.DL_Fundamental_Theorem_Network_Capacity
begin

interpretation {q}: deep_model_correct_params_y {shared}
{rs} {y}
  unfolding deep_model_correct_params_y_def deep_model_correct_params_y_axioms_def
    deep_model_correct_params_def by auto

lemma r_value: "{q}.r = {r}"
  unfolding {q}.r_def by simp

lemma N_half_value: "({q}.N_half :: nat) = {N_half}"
  unfolding {q}.N_half_def by simp

lemma count_lowest_layer: "count_weights s (deep_model a b []) = a * b"
  by simp

lemma count_next_layer:
  "count_weights s (deep_model a b (c # cs))
    = a * b + (if s then 1 else 2) * count_weights s (deep_model b c cs)"
  by (cases s) simp_all

lemma weight_space_dim_value: "{q}.weight_space_dim = {dim}"
  unfolding {q}.weight_space_dim_def
  by (simp del: deep_model.simps add: count_lowest_layer count_next_layer)

lemmas parameter_values = r_value N_half_value weight_space_dim_value

theorem capacity:
  "AE w in lborel_f {dim}. {r} ^ {N_half} \<le> cprank ({q}.A w)"
  using {q}.fundamental_theorem_network_capacity
  unfolding parameter_values .

lemmas no_narrower_shallow_model =
  {q}.fundamental_theorem_network_capacity_v2[unfolded parameter_values]

lemmas exceptions_are_a_null_set =
  {q}.fundamental_theorem_network_capacity_v3[unfolded parameter_values]

end
"""


def export_isabelle(
    certificate: Exportable | Iterable[Exportable],
    directory: FilePath,
    *,
    skipped: Callable[[str], None] = lambda reason: None,
) -> list[Path]:
    """Write a theory for each certificate into a folder, and a `ROOT` that lists all exports there.

    `certificate` is a `Certificate`, a file or a folder, or a list of those. Each is verified, and
    must be an instance of the AFP's theorem: from `certify` on a full-depth `rs`, against depth 1,
    for almost all weights. In a folder, one that is not is left out, and `skipped` is told why.

    Returns the paths of these theories, then that of `ROOT`. Nothing is written if one is refused.
    """
    several = isinstance(certificate, Iterable) and not isinstance(certificate, str)
    sources: Any = certificate if several else [certificate]
    require_session_folder(directory)
    theories, read = {}, []
    for file, verified, is_named in _verified(sources):
        read += [file] if file else []
        if instance := instance_of(verified):
            name = _name(instance.case)
            theories[name] = _theory(name, instance)
            continue
        reason = f"{file}: {what_is_beyond(verified)}" if file else what_is_beyond(verified)
        if is_named:
            raise InputError(f"nothing to export: {reason}\n{_SCOPE}")
        skipped(reason)
    if not theories:
        raise InputError(f"nothing to export: no certificate has a counterpart\n{_SCOPE}")
    return write_session(directory, theories, read)


def _verified(sources: Iterable[Exportable]) -> Iterator[tuple[str, Certificate, bool]]:
    """Each certificate's file or "", the certificate, and whether it was named by itself."""
    for source in sources:
        if isinstance(source, Certificate):
            yield "", source, True
        elif not isinstance(source, str | os.PathLike):
            raise InputError(f"expected a Certificate or a path, found {type(source).__name__}")
        else:
            for file in certificates_in([source]):
                if os.path.isdir(file):
                    raise InputError(f"{file}: found no certificate (*.json) in this folder")
                yield file, Certificate.load(file), not os.path.isdir(source)


def _name(case: Case) -> str:
    """The theory's name. Distinct parameters get distinct names, so one session holds them all."""
    rs = "_".join(map(str, case.rs))
    if len(rs) > 40:
        rs = f"depth_{len(case.rs) - 2}_{sha256(rs.encode()).hexdigest()[:8]}"
    return f"Capacity_{rs}{'_shared' if case.shared else ''}_y{case.y}"


def _theory(name: str, instance: Instance) -> str:
    rs, shared, y = instance.case
    # Isabelle ignores a second interpretation at the same parameters, and keeps the first name.
    is_the_entrys_example = (rs, shared) == ((10, 10, 10), False)
    return _THEORY.format(
        mark=MARK,
        name=name,
        q="example" if is_the_entrys_example else "network",
        shared=shared,
        rs=fill(f'"{list(rs)}"', 90, initial_indent="  ", subsequent_indent="    "),
        y=y,
        r=instance.r,
        N_half=instance.N_half,
        dim=int(instance.weight_space_dim),  # as a numeral, however large
    )
