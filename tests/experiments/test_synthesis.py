"""Finding norms for a model's conflicts, and the best numbers for a rule file."""

import pytest

import normas
from normas import NormasError

LAKE = '''
import mesa, normas

WORDS = normas.Norms.from_text("""
action(sail(Who, Knots), "{Who} sailed at {Knots} knots.", [Knots: number]).
fact(fog, "There is fog."). fact(tall(Who), "{Who} is tall.").
""")

class Lake(mesa.Model):
    """Boats run aground if they do more than 2 knots in fog."""

    def __init__(self, norms=WORDS, heed=True, rng=None):
        super().__init__(rng=rng)
        mesa.Agent.create_agents(self, 3)
        self.law, self.heed, self.miles = normas.Institution(self, norms), heed, 0
        self.law.bind("tall", lambda boat: boat.unique_id == 1)
        self.mind = normas.CompliantMind(self.law, lambda boat, act: act[2])

    def step(self):
        fog = self.random.random() < 0.4
        (self.law.start if fog else self.law.stop)("fog")
        self.conflicts = []
        for boat in self.agents:
            wanted = [("sail", boat, n) for n in range(1, self.random.randint(2, 5))]
            act = self.mind.choose(boat, wanted) if self.heed else wanted[-1]
            self.law.act(act)
            self.miles += act[2]
            self.conflicts += [boat] * (fog and act[2] > 2)
        self.law.step()

    def summary(self):
        return {"miles": self.miles}
'''
SPEED = '''
import mesa, normas

class Road(mesa.Model):
    """Drivers keep to the limit, and 60 is best. The seed adds the same noise to every limit."""

    def __init__(self, norms="road.pl", rng=None):
        super().__init__(rng=rng)
        law = normas.Institution(self, norms)
        speed = max(n for n in range(10, 130, 10) if not law.what_if(("drive", 1, n)))
        self.harm, self.running = abs(speed - 60) + self.random.random(), False

    def step(self): ...

    def summary(self):
        return {"harm": self.harm}
'''
ROAD = """action(drive(Who, Kmh), "{Who} drove at {Kmh}.", [Kmh: number]).
limit(100).
norm(slow, forbidden(drive(_, Kmh)), [if((limit(L), Kmh > L)), sanction(fine(5))]).
"""


def test_a_users_model_gets_the_one_norm_that_it_needs(cli, write):
    model = f"{write('lake.py', LAKE)}:Lake"
    options = ("--keep", "miles", "--max-steps", 40, "--sanction", "fine(3)")
    ran = cli("synthesise", model, *options, "--out", "found.pl", "--json")
    assert (ran.status, ran.rows[0]["added"], ran.rows[0]["conflicts"][1]) == (0, ["norm_1"], 0)
    found = normas.load("found.pl")
    cases = [["sail(a, 3)", "fog"], ["sail(a, 2)", "fog"], ["sail(a, 4)"]]
    assert [len(found.judge(case).violations) for case in cases] == [1, 0, 0]
    assert found.judge(cases[0]).violations[0].sanctions == (("fine", 3),)
    assert found.warnings() == []
    assert cli("synthesise", model, *options).out == ran.rows[0]["text"]


def test_conflicts_that_no_norm_ends_are_reported(cli, write):
    model = f"{write('lake.py', LAKE)}:Lake"
    ran = cli("synthesise", model, "--set", "heed=false", "--max-steps", 10)
    assert (ran.status, "Conflicts remain" in ran.err, "norm(" in ran.out) == (1, True, False)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("commons", {}, "give it `conflicts`"),
        ("naming_game", {}, "must take its rules"),
        ("junction", {"keep": "flwo"}, "did you mean flow"),
        ("junction", {"norms": "junction/give_way"}, "nothing to prevent"),
    ],
)
def test_what_a_model_lacks_is_named(model, options, cause):
    with pytest.raises(NormasError, match=cause):
        normas.synthesise(model, max_steps=5, **options)


def test_the_rule_file_decides_what_drivers_do():
    free, ruled = (
        normas.Junction(seed=0, norms=f"junction/{name}", steps=60).run().summary()
        for name in ("no_rules", "give_way")
    )
    assert (free["collisions"] > 0, free["waiting"]) == (True, 0)
    assert (ruled["collisions"], ruled["flow"] > free["flow"]) == (0, True)


def test_the_best_number_is_found_confirmed_and_resumed(cli, write):
    write("road.pl", ROAD)
    search = ("optimise", f"{write('road.py', SPEED)}:Road", "--number", "limit=20:120:10")
    search += ("--minimise", "harm", "--trials", 24, "--runs", 2, "--confirm", 4, "--json")
    (row,) = cli(*search, "--out", "one").rows
    assert row["numbers"] == {"limit": 60}
    assert row["change"] == pytest.approx([-40, -40, -40])
    assert row["confirmed"][0] != row["searched"]
    assert normas.load("one/best.pl").numbers == {"limit": 60, "slow.sanction": 5}
    assert cli(*search, "--out", "one").rows == [row]
    assert cli(*search, "--out", "two", "--workers", 2).rows == [row]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "has: limit=100, slow.sanction=5"),
        (["--number", "limit=1:9"], "either --maximise"),
        (["--number", "limt=1:9", "--maximise", "harm"], "did you mean limit"),
        (["--number", "limit=9:1", "--maximise", "harm"], "a low end"),
        (["--number", "limit=a:b", "--maximise", "harm"], "a low end"),
        (["--number", "limit=20:90", "--maximise", "hram"], "did you mean harm"),
        (["--number", "limit=1:9", "--maximise", "harm"], "every run failed"),
    ],
)
def test_a_bad_search_is_refused(cli, write, arguments, cause):
    write("road.pl", ROAD)
    ran = cli("optimise", f"{write('road.py', SPEED)}:Road", *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
