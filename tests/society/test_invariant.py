"""With oracle witnesses who see everything, the sanctions are the monitor's violations."""

import re

import mesa
import pytest

import normas
from normas import Norms, Scene
from normas.prolog.terms import term_text
from tests.reference.generator import AGENTS, Generator

STEPS = 14


def comparable(outcomes):
    return sorted(
        (o.step, o.norm, o.agent, str(o.content), sorted(map(term_text, o.sanctions)))
        for o in outcomes
        if o.kind == "violated"
    )


def institution(norms, names, perceiver, **options):
    """Everyone is watched by one witness, who does nothing else."""
    model = mesa.Model(rng=1)
    witness, *agents = mesa.Agent.create_agents(model, len(names) + 1)
    witness.perceiver = perceiver
    called = dict(zip([witness, *agents], ["the judge", *names], strict=True))
    return normas.Institution(
        model, norms, witnesses=lambda _: [witness], name=called.get, **options
    )


def give(law, inputs, scenes):
    for event in inputs:
        if event[0] in ("start", "stop"):
            getattr(law, event[0])(event[1])
        elif scenes and event[0] not in ("enact", "repeal"):
            scene = Scene(term_text(event), agents=[event[1]], facts=[event])
            law.act(*[event][: scenes == "with acts"], scene=scene)
        else:
            law.act(event)


@pytest.mark.parametrize("record", ["public", "private"])
@pytest.mark.parametrize("scenes", [None, "with acts", "alone"])
def test_on_random_rule_files(record, scenes):
    violations = 0
    for seed in range(25):
        generator = Generator(f"{record} {scenes} {seed}")
        norms = Norms.from_text(text := generator.rules().text())
        law = institution(norms, AGENTS, normas.perceiver("oracle"), record=record)
        monitor = norms.monitor()
        for step in range(1, STEPS):
            give(law, inputs := generator.step_input(), scenes)
            sanctioned = [each for incident in law.step() for each in incident.sanctioned]
            expected = [o for o in monitor.step(inputs, at=step) if o.agent in AGENTS]
            assert comparable(sanctioned) == comparable(expected), text
            violations += len(sanctioned)
    assert violations > 20


def with_blanks(found):
    blanks = " ".join(f"{{{name.strip()}}}" for name in found[1].split(","))
    traits = ", [B: number]" if found[2] in ("pay", "owes") else ""
    return f'({found[1]}), "{found[2]} {blanks}"{traits}'


def test_a_model_that_never_errs_is_asked_all_that_matters():
    """Unlike an oracle, it believes only what it is asked about."""

    class Faultless:
        def answer(self, questions):
            return [self.reply(each, each.scene.text.split("; ")) for each in questions]

        def reply(self, question, shown):
            if question.kind == "values":
                fitting = (normas.Term((*question.term[:2], n)) for n in range(3))
                return normas.Answer(values=[[t[2]] for t in fitting if str(t) in shown])
            return normas.Answer(yes=float(str(question.term) in shown))

    violations = 0
    for seed in range(20):
        generator = Generator(f"asked {seed}")
        # Each sentence must name its arguments, or the questions would all read alike.
        text = re.sub(r'\(([\w, ]+)\), "(\w+)"', with_blanks, generator.rules().text())
        norms = Norms.from_text(text)
        record = ("public", "private")[seed % 2]
        law = institution(norms, AGENTS, normas.perceiver(Faultless()), record=record)
        for _ in range(1, STEPS):
            inputs = generator.step_input()
            acts = {e for e in inputs if norms.vocabulary.is_action(e) and e[1] not in e[2:]}
            give(law, [event for event in inputs if not norms.vocabulary.is_action(event)], None)
            for name in AGENTS:
                if own := sorted(act for act in acts if act[1] == name):
                    cast = [name, *(other for other in AGENTS if other != name)]
                    law.act(*own, scene=Scene("; ".join(map(term_text, own)), agents=cast))
            sanctioned = [each for incident in law.step() for each in incident.sanctioned]
            expected = (o for o in law.outcomes if o.agent in AGENTS)
            assert comparable(sanctioned) == comparable(expected), text
            violations += len(sanctioned)
    assert violations > 20


def test_a_separate_timeline_is_a_monitor_of_one_agent():
    violations = 0

    def as_dee(term):
        return tuple(
            as_dee(p) if isinstance(p, tuple) else "dee" if p in AGENTS else p for p in term
        )

    for seed in range(70):
        generator = Generator(f"separate {seed}")
        norms = Norms.from_text(text := generator.rules().text())
        if ("agent", 1) in norms.compiled.mentioned:  # there it is whoever is in the scene
            continue
        law, monitor = institution(norms, ["dee"], None, timelines="separate"), norms.monitor()
        for step in range(1, STEPS):
            inputs = [("start", ("home", "dee"))] * (step == 1)
            inputs += map(as_dee, generator.step_input())
            give(law, inputs, None)
            try:
                sanctioned = [each for incident in law.step() for each in incident.sanctioned]
            except normas.RuleError:  # some random rules do sums with names
                break
            expected = [o for o in monitor.step(inputs, at=step) if o.agent == "dee" and o.step]
            assert comparable(sanctioned) == comparable(expected), f"{seed} {step} {inputs}\n{text}"
            violations += len(sanctioned)
    assert violations > 20
