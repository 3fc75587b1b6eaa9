"""`export_isabelle`: a theory that instantiates the AFP's theorem at a certificate's parameters.

Only numbers that the checker has verified go into it, never a user's text.
"""

from hashlib import sha256
from pathlib import Path
from textwrap import fill

from cacsym.afp.instances import Instance, instance_of, what_is_beyond
from cacsym.afp.probes import Case
from cacsym.atomic import FilePath, refuse_overwriting, write_atomically
from cacsym.certificate import Certificate
from cacsym.errors import InputError

_MARK = "(* Written by cacsym export isabelle. *)"

_ROOT = "{mark}\n\nsession {name} = Deep_Learning +\n  theories\n    {name}\n"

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


def export_isabelle(certificate: Certificate | FilePath, directory: FilePath) -> list[Path]:
    """Write a theory and its `ROOT` into a folder, and return their paths.

    A file is verified first. The certificate must be an instance of the AFP's theorem: from
    `certify` on a full-depth `rs`, against depth 1, for almost all weights.
    """
    read = [] if isinstance(certificate, Certificate) else [certificate]
    if not isinstance(certificate, Certificate):
        certificate = Certificate.load(certificate)
    instance = instance_of(certificate)
    if instance is None:
        raise InputError(
            f"nothing to export: {what_is_beyond(certificate)}\n"
            "Its theorem is about a full-depth rs, against depth 1, for almost all weights."
        )
    name = _name(instance.case)
    files = {
        Path(directory, f"{name}.thy"): _theory(name, instance),
        Path(directory, "ROOT"): _ROOT.format(mark=_MARK, name=name),
    }
    refuse_overwriting(files, read)
    try:
        Path(directory).mkdir(parents=True, exist_ok=True)
        for path in files:
            if path.exists() and _MARK.encode() not in path.read_bytes():
                raise InputError(f"{path} was not written by cacsym; export to another folder")
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write {error.filename}: {reason}") from error
    for path, text in files.items():
        write_atomically(path, text)
    return list(files)


def _name(case: Case) -> str:
    """Distinct for distinct parameters, so that several exports can be built together."""
    rs = "_".join(map(str, case.rs))
    if len(rs) > 40:
        rs = f"depth_{len(case.rs) - 2}_{sha256(rs.encode()).hexdigest()[:8]}"
    return f"Capacity_{rs}{'_shared' if case.shared else ''}_y{case.y}"


def _theory(name: str, instance: Instance) -> str:
    rs, shared, y = instance.case
    # Isabelle ignores a second interpretation at the same parameters, and keeps the first name.
    is_the_entrys_example = (rs, shared) == ((10, 10, 10), False)
    return _THEORY.format(
        mark=_MARK,
        name=name,
        q="example" if is_the_entrys_example else "network",
        shared=shared,
        rs=fill(f'"{list(rs)}"', 90, initial_indent="  ", subsequent_indent="    "),
        y=y,
        r=instance.r,
        N_half=instance.N_half,
        dim=int(instance.weight_space_dim),  # as a numeral, however large
    )
