import pytest

from cacsym import InputError, LimitError
from cacsym.afp import entry as entry_module
from cacsym.afp import theories
from cacsym.afp.entry import Entry, read_entry
from cacsym.afp.theories import Scope, read_theory
from tests.afp.theories import edit, theory


def declared(body):
    return read_theory("T", theory(body)).declarations


def digest(body, name="a"):
    (found,) = [d for d in declared(body) if d.name == name]
    return found.digest


LEMMA = r'lemma a: assumes "p \<le> q" "\<forall>x\<in>S. x \<noteq> p" shows "\<not> f p" by simp'


@pytest.mark.parametrize(
    "same",
    [
        'lemma a: assumes "p ≤ q" "∀x∈S. x ≠ p" shows "¬ f p" by simp',
        'lemma a: assumes "p <= q" "ALL x:S. x ~= p" shows "~ f p" by simp',
        'theorem a [simp, intro]:\r\n assumes one: "p≤q" and two[simp]: "∀ x ∈ S .\n\tx≠p"\n'
        '  shows "¬f p" (is "¬ ?P")\nproof -\n show ?thesis by auto\nqed',
        r"lemma a: assumes \<open>p ≤ q\<close> assumes ‹∀x∈S. x ≠ p› shows ‹¬ f p› ..",
        'lemma a: (* "q" (* sorry *) *) assumes "p (* small *) ≤ q" "∀x∈S. x ≠ p" '
        r'\<comment> \<open>why\<close> shows "¬ f p \<comment> \<open>a ‹note›\<close>" by simp',
        f"context begin\nqualified {LEMMA}\nend",
        LEMMA.replace("lemma", "lemma %important"),
    ],
)
def test_layout_comments_spelling_and_proof_do_not_count(same):
    assert digest(same) == digest(LEMMA)


@pytest.mark.parametrize(
    "other",
    [
        LEMMA.replace(r"\<le>", "<"),
        LEMMA.replace("f p", "fp"),
        LEMMA.replace("shows", '"False" shows'),
        LEMMA.replace(r'"p \<le> q" ', ""),
        LEMMA.replace("assumes", "fixes p :: nat assumes"),
        LEMMA.replace(" shows", "").replace("assumes", "shows"),
        f'context assumes "False" begin\n{LEMMA}\nend',
    ],
)
def test_any_change_of_meaning_counts(other):
    assert digest(other) != digest(LEMMA)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('definition "a = map (( * ) 2)"', 'definition a where "a = map ((*) 2)"'),
        (
            r'fun a :: "nat * nat => nat" (infixl "\<oplus>" 70) where "a (x, _) = x"',
            r"fun a :: ‹nat × nat ⇒ nat› (infixl \<open>\<oplus>\<close> 70) where e: ‹a(x,_)=x›",
        ),
        (r'definition "a \<alpha> = \<alpha>\<^sub>1"', 'definition "a α = α⇩1"'),
    ],
)
def test_old_and_new_syntax_agree(old, new):
    assert digest(old) == digest(new)


def test_a_definition_is_not_an_abbreviation_or_an_axiom():
    commands = ("definition", "abbreviation", "axiomatization", "inductive")
    assert len({digest(f'{command} a where "a = True"') for command in commands}) == 4


def test_each_fact_of_one_lemma_has_its_own_statement():
    both = 'lemma\n b: "Q" and a: "P" and c[simp]: "R" "S" by auto'
    assert [d.name for d in declared(both)] == ["b", "a", "c"]
    assert digest(both) == digest('lemma a: "P" by auto')
    assert digest('lemma assumes "H" shows b: "Q" and a: "P" ..') == digest(
        'lemma a: assumes "H" shows "P" ..'
    )


def test_names_kinds_locales_and_lines():
    body = """locale l = fixes n :: nat begin
definition "twin x = x + n"
lemma twin: "twin 0 = n" ..
end
primrec down where zero: "down 0 = 0" | "down (Suc k) = k"
lemma (in l) later: "True" ..
context l begin abbreviation "one' ≡ 1" end
text ‹lemma hidden: "False" sorry›
fun ping and pong where "ping x = pong x" | "pong x = x"
"""
    assert [(d.subject, d.scope.locale, d.line) for d in declared(body)] == [
        ("locale l", "", 2),
        ("definition twin", "l", 3),
        ("lemma twin", "l", 4),
        ("definition down", "", 6),
        ("lemma later", "l", 7),
        ("definition one'", "l", 8),
        ("definition ping", "", 10),
        ("definition pong", "", 10),
    ]


@pytest.mark.parametrize(
    ("proof", "fault"),
    [
        ("\nsorry", "sorry in line 3"),
        ('proof -\n have "Q"\n sorry\n show ?thesis .. qed', "sorry in line 4"),
        (r"\<proof>", "proof> in line 2"),
        ("oops", "oops in line 2"),
        ("apply simp", "never finished"),
    ],
)
def test_unproved_lemmas(proof, fault):
    bad, good = declared(f'lemma a: "P" {proof}\nlemma b: "P" by simp (* sorry *)')
    assert fault in bad.unproved
    assert not good.unproved


@pytest.mark.parametrize(
    ("text", "message"),
    [(theory('lemma a: "P by simp'), "T.thy:2: a comment, string"), ("", "T.thy: expected")],
)
def test_broken_files_are_refused_with_their_place(text, message):
    with pytest.raises(InputError, match=message):
        read_theory("T", text)


def test_a_name_means_the_latest_declaration_in_sight():
    entry = Entry(
        {
            "Low": theory('definition "c = 1"', "Low"),
            "Mid": theory(
                'definition "c = 2"\nlocale l begin definition "c = 3" end', "Mid", "Low"
            ),
            "Top": theory("locale m = l + fixes k", "Top", "Deep_Learning.Mid"),
            "Apart": theory("", "Apart"),
        }
    )

    def home(name, *scope):
        found = entry.resolve(name, Scope(*scope))
        return found and found.scope[:2]

    assert home("c", "Top", "", 9) == ("Mid", "")
    assert home("c", "Top", "m", 9) == ("Mid", "l")
    assert home("Low.c", "Top", "m", 9) == home("c", "Mid", "", 0) == ("Low", "")
    assert home("c", "Apart", "", 9) is home("List.c", "Top", "", 9) is None


def test_the_root_thys_or_the_entry_will_do(toy):
    for folder in (toy, toy.parent, toy.parent.parent):
        assert "Toy" in read_entry(folder).theories
    with pytest.raises(InputError, match="found no theories of Deep_Learning"):
        read_entry(toy.parent.parent.parent)
    with pytest.raises(InputError, match="found no such folder"):
        read_entry(toy / "absent")


def test_files_as_windows_saves_them(toy):
    before = [(d.digest, d.line) for d in read_entry(toy).declarations]
    for file in toy.iterdir():
        text = file.read_bytes().replace(b"\n", b"\r\n")
        file.write_bytes("(* Universität *) ".encode("utf-8-sig") + text)
    assert [(d.digest, d.line) for d in read_entry(toy).declarations] == before


def test_a_theory_that_is_not_utf_8_is_refused_with_its_line(toy):
    (toy / "Toy.thy").write_bytes(b"(* Universit\xe4t *) " + (toy / "Toy.thy").read_bytes())
    with pytest.raises(InputError, match=r"Toy.thy, line 1: the byte 0xE4 is not UTF-8"):
        read_entry(toy)


def test_a_version_from_before_shared_weights(toy):
    edit(toy / "Toy.thy", "shared_weights :: bool and ", "")
    edit(toy / "Toy.thy", r"bool \<Rightarrow> ", "")
    with pytest.raises(InputError, match=r"Toy.thy:\d+: .* before shared weights"):
        read_entry(toy)


def test_the_limit_on_bytes(toy, monkeypatch):
    size = sum(file.stat().st_size for file in toy.iterdir())
    monkeypatch.setattr(entry_module, "MAX_BYTES", size)
    read_entry(toy)
    monkeypatch.setattr(entry_module, "MAX_BYTES", size - 1)
    with pytest.raises(LimitError, match="bytes"):
        read_entry(toy)


@pytest.mark.parametrize(
    ("body", "most"),
    [
        (lambda n: "lemmas " + "a " * (n - 1), theories.MAX_WORDS),
        (lambda n: "context begin\n" * n, theories.MAX_BLOCKS),
        (lambda n: "".join(f"locale a{i}\n" for i in range(n)), entry_module.MAX_ALIKE),
        (lambda n: 'definition "a = 1"\n' * n, entry_module.MAX_ALIKE),
        (lambda n: f'context assumes "{"x " * 1000}" begin\n' + 'lemma "x" ..\n' * n, 8),
    ],
)
def test_the_limits_that_keep_reading_linear(body, most):
    Entry({"T": theory(body(most))})
    with pytest.raises(LimitError, match="past the limit"):
        Entry({"T": theory(body(most + 1))})


def test_the_limit_on_theories():
    texts = {f"T{i}": theory("", f"T{i}") for i in range(entry_module.MAX_ALIKE)}
    assert Entry(texts).theories == set(texts)
    with pytest.raises(LimitError, match="100 theories"):
        Entry(texts | {"T": theory("")})
