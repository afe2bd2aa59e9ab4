import json
import math
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from normas import Answer, Norms

ROOT = Path(__file__).parent.parent
KEY = "sk-test-0123456789"

WORDS = """\
action(litter(Who), "{Who} dropped litter.").
action(order(Who, Item), "{Who} ordered {Item}.", [Item: thing]).
action(pay(Who, Item), "{Who} paid for {Item}.", [Item: thing]).
action(drive(Who, Kmh), "{Who} drove at {Kmh} km/h.", [Kmh: number]).
action(scold(Who, Whom), "{Who} told {Whom} off.").
fact(outside(Who), "{Who} is outside.").
fact(hurt(Who), "{Who} is hurt.").
fact(saw(Who, Whom), "{Who} saw {Whom}.").
"""
FIRST_LINE = WORDS.count("\n") + 1

SHOP = """\
norm(tidy, forbidden(litter(A)), [if(outside(A)), unless(hurt(A)), sanction(fine(5))]).
norm(pay_up, obliged(pay(A, I)), [on(order(A, I)), within(3)]).
norm(slow, forbidden(drive(_, Kmh)), [if(Kmh > 50)]).
"""


def rules(text=SHOP):
    return Norms.from_text(WORDS + text, "rules.pl")


def brief(outcomes):
    return [(o.kind, o.norm, o.agent) for o in outcomes]


class Scripted:
    """A back end that answers from a dict of sentences, and keeps what it was asked."""

    def __init__(self, answers=(), agents=("Ann",), name=None):
        self.answers, self.agents, self.batches = dict(answers), agents, []
        if name:
            self.name = name

    @property
    def asked(self):
        return [question.sentence for batch in self.batches for question in batch]

    def answer(self, questions):
        self.batches.append(questions)
        return [self.reply(question) for question in questions]

    def reply(self, question):
        if question.kind == "agents":
            return Answer(values=self.agents)
        answer = self.answers.get(question.sentence, Answer())
        return answer if isinstance(answer, Answer) else Answer(answer, 1 - answer)


def completion(content, finish="stop", rivals=None, read=10, **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    if rivals:
        top = [{"token": token, "logprob": math.log(p)} for token, p in rivals.items()]
        choice["logprobs"] = {
            "content": [{"token": '{"answer":"', "logprob": 0}, {**top[0], "top_logprobs": top}]
        }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 2}}


def reading(shown=(), people=(), contradicted=(), unclear=()):
    """A reply about a whole scene. Each list maps its facts to their quotations."""
    lists = {"shown": shown, "contradicted": contradicted, "unclear": unclear}
    rows = {
        name: [{"quote": quote, "fact": fact} for fact, quote in dict(own).items()]
        for name, own in lists.items()
    }
    return json.dumps({"people": list(people), **rows})


def prompt_of(request):
    content = request["messages"][0]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def fields_of(data, path=()):
    """The path of each field in some JSON."""
    if isinstance(data, list):
        return {field for item in data for field in fields_of(item, path)}
    if isinstance(data, dict):
        return {field for key, item in data.items() for field in fields_of(item, (*path, key))}
    return {path}


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def started(*command, **options):
    """Run a Python module in the background, and kill it at the end."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    # A shell's background job ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, "-m", *map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.kill()
