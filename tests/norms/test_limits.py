"""Input past each stated limit is refused before any work, and input within it is taken."""

import struct
import zlib

import pytest

import normas
from normas import NormasError, Scene
from tests.helpers import Scripted, rules

DEEP = "[" * 400_000 + "]" * 400_000


def nested(depth):
    return f"x({'f(' * depth}a{')' * depth})."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("%" * (9 << 20), "limit of 8 MB"),
        (nested(201), "more than 200 deep"),
        (f"x(A) :- A is {'1 + ' * 100_000}1.", "more than 200 deep"),
        (f"x({'9' * 1_000_000}).", "limit of 10,000 digits"),
        (f"x({'999 ' * 1_000_000}).", "limit of 10,000 digits"),
        (f"x(36'{'z' * 1_000_000}).", "limit of 10,000 digits"),
        # Each of these looks like the start of a quotation or a comment, and is none.
        *(
            (f"x({before}, {DEEP}).", "more than 200 deep")
            for before in (
                "a",
                r"0'\'",
                "0'''",
                "16'F",
                "`'`",
                r"'\x41\'",
                "+/*",
                "€/*",
                "{|a||'|}",
            )
        ),
    ],
    ids=lambda text: text[:16],
)
def test_rules(text, cause):
    with pytest.raises(NormasError, match=cause):
        rules(text)


def test_rules_within_the_limits_load():
    brackets = "(" * 5_000
    rules(f"{nested(190)} y({'9' * 1_000}, '{brackets}', \"{brackets}\"). % {brackets}")
    rules(f"z(a, /* it's {brackets} */ b).")


def test_an_endless_file_is_not_read_to_its_end(cli, monkeypatch):
    monkeypatch.setattr("normas.storage.records.MAX_LINE", 1 << 20)
    assert "/dev/zero: the file is larger than the limit" in cli("check", "/dev/zero").err
    assert "/dev/zero:1: the line is longer than" in cli("monitor", "traffic", "/dev/zero").err


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (f"litter({'a' * 100_001})", "limit of 100,000 characters"),
        (f"litter({'a' * 140_000})", "field limit (131072)"),
        ("start(" * 10_000 + "a" + ")" * 10_000, "arguments are names or numbers"),
        ("litter(" + "a," * 200_000, "limit of 100,000 characters"),
    ],
    ids=lambda text: text[-16:],
)
def test_events(cli, write, event, cause):
    ran = cli("monitor", "everyday", write("log.csv", f"t,event\n1,{event}"))
    assert ran.status == 2
    assert "log.csv:2: " in ran.err
    assert cause in ran.err


def test_stories_and_casts():
    Scene("a" * 50_000, agents=range(20))
    with pytest.raises(NormasError, match="the limit is 50,000"):
        Scene("a" * 50_001)
    with pytest.raises(NormasError, match="the limit is 20"):
        Scene("a", agents=range(21))


def test_a_picture_is_refused_by_its_header(write):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 11_000, 11_000, 8, 2, 0, 0, 0))
    path = write("huge.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    backend = Scripted()
    with pytest.raises(NormasError, match="limit of 120,000,000 pixels"):
        normas.perceiver(backend).judge(rules(), Scene(image=path))
    assert backend.batches == []


def test_unknowns_past_the_limit():
    with pytest.raises(NormasError, match="50,001 unknowns, and the limit is 50,000"):
        rules().judge(unknown=[("hurt", n) for n in range(50_001)])


@pytest.mark.parametrize(
    ("condition", "unknowns"),
    [
        ("aggregate_all(count, hurt(_), N), N > 5", [("hurt", n) for n in range(200)]),
        (
            "saw(B, C), saw(C, D), saw(D, B)",
            [("saw", a, b) for a in range(16) for b in range(16) if a != b],
        ),
    ],
    ids=["a count", "a triangle"],
)
def test_a_verdict_on_very_many_unknowns_is_undetermined_and_says_why(condition, unknowns):
    norms = rules(f"norm(n, forbidden(litter(A)), [if((outside(A), {condition}))]).")
    (verdict,) = norms.judge(["litter(z)", "outside(z)"], unknown=unknowns).verdicts
    assert verdict.kind == "undetermined"
    assert f"It depends on {len(unknowns)} unknowns" in verdict.explain()
