import contextlib
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError
from cacsym.afp import evaluator, terms, values
from cacsym.afp.entry import Entry
from cacsym.afp.evaluator import Evaluator
from cacsym.afp.primitives import PRIMITIVES
from cacsym.afp.theories import Scope
from cacsym.afp.values import NoValue
from tests.afp.theories import theory

TOY = Path(__file__).with_name("Toy.thy")


def run(term, body=""):
    return Evaluator(Entry({"T": theory(body)})).evaluate(term, Scope("T", "", sys.maxsize), {})


@pytest.mark.parametrize(
    "fact",
    [
        "2 + 3 * 4 ^ 2 = 50 ∧ 2 ^ 3 ^ 2 = 512 ∧ 9 - 4 - 3 = 2 ∧ 24 div 4 div 2 = 3",
        "3 - 5 = 0 ∧ (3::real) - 5 = -2 ∧ - (2 ^ 2) = - 2 ^ 2 ∧ 1 / 2 + 1 / 2 = 1",
        "7 div 0 = 0 ∧ 7 mod 0 = 7 ∧ 7 / 0 = 0 ∧ 7 mod 4 = 3",
        "7 mod 4 # [5] @ [6] = [3, 5, 6] ∧ [4, 5] ! 0 + 1 = 5 ∧ length [4] * 2 = 2",
        "(False ∧ False ∨ True) ∧ (False ⟶ hd []) ∧ ¬ 1 = 2 ∧ (True ⟷ True)",
        "1 < 2 ∧ 2 ≤ 2 ∧ 3 > 2 ∧ 2 ≥ 2 ∧ 1 ≠ 2 ∧ min 1 2 = 1 ∧ max 1 2 = 2 ∧ even 0 ∧ odd 1",
        "tl [] = [] ∧ butlast [1, 2] = [1] ∧ last [1, 2] = 2 ∧ rev [1, 2] = [2, 1]",
        "take 5 [1] = [1] ∧ drop 1 [1, 2] = [2] ∧ [2..<4] = [2, 3] ∧ [4..<2] = []",
        "concat [[1], [], [2]] = [1, 2] ∧ replicate 2 7 = [7, 7] ∧ zip [1, 2] [3] = [(1, 3)]",
        "foldr (-) [9, 4] 1 = 6 ∧ sum_list [2, 3] = 5 ∧ prod_list [] = 1 ∧ filter odd [1, 2] = [1]",
        "nths [5, 6, 7] {n. even n} = [5, 7] ∧ nths [5, 6, 7] (-{0, 2}) = [6]",
        "card {x ∈ set [1, 2, 2, 3]. 1 < x} = 2 ∧ 3 ∉ {..<3} ∧ 2 ∈ {..<3}",
        "(∀x∈{1, 2}. 0 < x) ∧ (∃x<3. x * x = 4) ∧ ¬ (∀x<3. 0 < x) ∧ ¬ (∃x∈{}. True)",
        "(λ(a, b, c) d. a + c + d) (1, 2, 3) 4 = 8 ∧ (Suc ∘ (*) 2) 3 = 7 ∧ snd (1, 2, 3) = (2, 3)",
        "(let a = 1; (b, c) = (a + 1, 3) in b * c) = 6 ∧ (λhd. hd) 1 = 1",
        "(case [4] of [] ⇒ 0 | [x] ⇒ x | _ ⇒ 9) = 4 ∧ (case 3 of 0 ⇒ 0 | Suc k ⇒ k) = 2",
        "mat 2 3 (λ(i, j). 3 * i + j) *⇩v vec 3 Suc = vec 2 (λi. [8, 26] ! i)",
        "mat 2 3 fst $$ (1, 2) = 1 ∧ dim_row (mat 0 3 fst) = 0 ∧ dim_col (mat 0 3 fst) = 3",
        "component_mult (vec 3 Suc) (vec 2 Suc) = map_vec (λx. x * x) (vec 2 Suc)",
        "submatrix (mat 3 3 (λ(i, j). 3 * i + j)) {1} {0, 2, 9} = mat 1 2 (λ(_, j). 3 + 2 * j)",
        "weave {0, 3} [1, 2] [8, 9] = [1, 8, 9, 2]",
        "det (mat 2 2 (λ(i, j). 2 * i + j + 1)) = -2 ∧ det (mat 1 2 snd) = 0",
    ],
)
def test_facts_of_hol(fact):
    assert run(fact) == "True"


def test_equality_can_fail():
    assert run("[1 = 2, [1] = [1, 1], (1, 2) = (1, 3), vec 1 id = vec 2 id]") == ["False"] * 4


def test_datatypes_mutual_recursion_and_the_first_matching_equation():
    body = """datatype shrub = Bud | Fork shrub nat shrub
    fun grow and sprout where "grow 0 = Bud" | "grow n = sprout (n - 1)"
      | "sprout n = Fork (grow n) n Bud"
    primrec mass where "mass Bud = 0" | "mass (Fork a n b) = mass a + n + mass b" """
    assert run("grow 1", body) == ["Fork", ["Bud"], "0", ["Bud"]]
    assert run("mass (grow 5)", body) == "10"


def test_a_definition_shadows_a_primitive_but_not_the_syntax():
    body = 'definition "rev xs = xs"\ndefinition "upt a b = a"'
    assert run("rev [0..<2] @ List.rev [0..<2]", body) == ["0", "1", "1", "0"]


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ('definition "f n = hd []"', NoValue, "out of range"),
        ('definition "f n = mat 1 1 fst *⇩v vec 2 id"', NoValue, "out of range"),
        ('fun f where "f 0 = 0"', NoValue, "no equation matches"),
        ('definition "f n = [n] * 99999999999"', NoValue, "wrong type"),
        ('definition "f n = (id = id)"', NoValue, "cannot be compared"),
        ('definition "f n = card {k. k < n}"', NoValue, "cannot list"),
        ('definition "f n = (n, n) * (n, n)"', NoValue, "not defined on this type"),
        ('definition "f n = sqrt n"', InputError, "does not know the constant sqrt"),
        ('definition "f n = (SOME k. k < n)"', InputError, "cannot read the term"),
        ("definition \"f n = __import__('os').getpid()\"", InputError, "cannot read the term"),
        ('fun f where "f (n + 1) = n"', InputError, "cannot match"),
        ('fun f where "f 0 = id" | "f a b = a"', InputError, "equally many"),
        ('definition f where "f 1"', InputError, "expected an equation"),
        ('inductive f where "f 1"', InputError, "cannot run the command inductive"),
        ('fun f where "f n = f (Suc n)"', LimitError, "nested calls"),
        ('definition "f = f"', LimitError, "nested calls"),
        ('definition "f n = replicate (10 ^ 12) n"', LimitError, "steps"),
        ('definition "f n = mat (10 ^ 12) 0 fst"', LimitError, "steps"),
        ('definition "f n = det (mat 100 100 fst)"', LimitError, "steps"),
        ('fun f where "f n = f (if n = 1 then [n] else n @ n)"', NoValue, "wrong type"),
        ('definition "f n = foldr (λ_ xs. xs @ xs) [0..<60] [n]"', LimitError, "steps"),
        ('definition "f n = foldr (λk g x. g (g x)) [0..<60] id n"', LimitError, "steps"),
        ('definition "f n = 9 ^ 9 ^ 9"', LimitError, "bits"),
        ('fun f where "f n = f (n * n + 1 / 3)"', LimitError, "bits"),
        ('definition "f n = (λx. x x) (λx. x x)"', LimitError, "too deeply"),
    ],
)
def test_an_error_names_the_definition(body, error, message, monkeypatch):
    monkeypatch.setattr(values, "MAX_STEPS", 50_000)
    with pytest.raises(error, match=rf"{message}.*, in f \(T.thy:2\)"):
        run("f 1", body)


def test_a_small_value_with_a_huge_spelling_is_not_written_out(monkeypatch):
    monkeypatch.setattr(values, "MAX_STEPS", 20_000)
    for term in ("{0}", "{0} = {0}"):
        with pytest.raises(LimitError, match="steps"):
            run(term.format("foldr (λ_ x. (x, x)) [0..<60] 0"))


def test_repeated_calls_run_once():
    body = 'fun both where "both [] = 1" | "both (_ # xs) = both xs + both xs"'
    assert run("both [0..<100]", body) == str(2**100)


def test_each_limit_just_inside_and_outside(monkeypatch):
    down = 'fun f where "f 0 = 0" | "f (Suc n) = Suc (f n)"'
    depth, half = evaluator.MAX_DEPTH, values.MAX_BITS // 2
    ones = "+".join("1" * (terms.MAX_TOKENS // 2))
    for inside, outside in [
        (f"f {depth - 1}", f"f {depth}"),
        (f"even (2 ^ {half})", f"even (2 ^ {half + 1})"),
        (f"id {ones}", f"id id {ones}"),
        ("9" * terms.MAX_CHARACTERS, "9" * (terms.MAX_CHARACTERS + 1)),
    ]:
        run(inside, down)
        with pytest.raises(LimitError, match="limit"):
            run(outside, down)
    monkeypatch.setattr(values, "MAX_STEPS", 1)
    values.Machine().pay(1)
    with pytest.raises(LimitError, match="limit of 1 steps"):
        values.Machine().pay(2)


ATOMS = st.sampled_from(
    [*(name for name in PRIMITIVES if name.isidentifier()), "0", "3", "[]", "[1, 2]", "{1}", "x"]
)
SHAPES = ["({} {})", "({} {} {})", "(λx. {})", "({}, {})", "({} * {})", "({} ^ {})", "({} $$ {})"]
TERMS = st.recursive(
    ATOMS, lambda t: st.builds(str.format, st.sampled_from(SHAPES), t, t, t), max_leaves=12
)


@given(st.lists(TERMS, min_size=10, max_size=10))
def test_ill_typed_terms_get_a_value_or_an_error_of_ours(texts):
    for text in texts:
        with contextlib.suppress(NoValue, InputError, LimitError):
            assert isinstance(run(text), str | list)


@given(st.data())
def test_damaged_theories_are_read_or_refused(data):
    words = TOY.read_text().split(" ")
    start = data.draw(st.integers(0, len(words)))
    text = " ".join(words[max(start - 60, 0) : start] + words[start + 2 : start + 30])
    with contextlib.suppress(InputError):
        entry = Entry({"T": theory(text)})
        assert set(entry.with_dependencies(entry.declarations)) == set(entry.declarations)


def test_the_manual_lists_every_primitive():
    page = (Path(__file__).parents[2] / "docs" / "afp.md").read_text("utf-8")
    table = page[page.index("### Primitives") : page.index("## Certificates")]
    assert set(PRIMITIVES) <= set(re.findall("`([^`]+)`", table))


@pytest.mark.parametrize(
    "term",
    [
        "let x = [0..<1000] in length (map (λy. zip x x) [0..<40])",
        "length (map uminus (replicate 100 (2 ^ 49000)))",
        "length (map real (replicate 100 (2 ^ 49000)))",
        "length (map (λx. case x of Suc y ⇒ y) (replicate 100 (2 ^ 49000)))",
        "foldr (λy x. x y) [0..<1000] Leaf",
        "let x = vec 1000 id; y = mat 0 1000 id in map (λz. y *⇩v x) [0..<100]",
    ],
)
def test_every_copy_is_paid_for(monkeypatch, term):
    run(term, "datatype t = Leaf nat")
    monkeypatch.setattr(values, "MAX_STEPS", 20_000)
    with pytest.raises(LimitError, match="20,000 steps"):
        run(term, "datatype t = Leaf nat")


@pytest.mark.parametrize(
    "term",
    [
        "case Leaf 1 of Leaf a b ⇒ b",
        "case Leaf 1 of Leaf ⇒ 0",
        "case 1 of Suc a b ⇒ b",
        "case True of True a ⇒ a",
        "case 0 of 0 a ⇒ a",
    ],
)
def test_a_pattern_needs_the_right_number_of_arguments(term):
    with pytest.raises((NoValue, InputError), match="pattern"):
        run(term, "datatype t = Leaf nat")
