"""Local chat models that think, played by a tiny one whose next word depends on the last alone."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import normas
from normas import Answer, Policy, Question, Scene
from normas.language_models.cache import AnswerCache
from normas.language_models.choosing import chat_model
from normas.language_models.questions import prompt
from tests.helpers import rules

torch = pytest.importorskip("torch")

THOUGHT = [f"hm{number}" for number in range(6)]
WORDS = ["<unk>", "<end>", "<think>", "</think>", "ponder", "speak", "Yes", "No", *THOUGHT]
NEXT = {
    "ponder": {"<think>": 1},
    "<think>": {THOUGHT[0]: 1},
    **{word: {after: 1} for word, after in zip(THOUGHT, [*THOUGHT[1:], "</think>"], strict=True)},
    "</think>": {"Yes": 0.6, "No": 0.4},
    "speak": {"Yes": 0.8, "No": 0.2},
}
SAID = "{{ messages[0].content }} "
TEMPLATES = {
    "can stop thinking": SAID + "{{ 'ponder' if enable_thinking is not false else 'speak' }}",
    "always thinks": SAID + "ponder",
    "is made to think": SAID + "<think>",
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    words = [*WORDS, "one", "two"]
    size = len(words)
    config = LlamaConfig(
        vocab_size=size,
        hidden_size=size,
        intermediate_size=2,
        num_hidden_layers=1,
        num_attention_heads=1,
        bos_token_id=None,
        eos_token_id=1,
    )
    model = LlamaForCausalLM(config).requires_grad_(False)
    for weights in model.parameters():
        weights.zero_()
    model.model.embed_tokens.weight.copy_(torch.eye(size))
    model.model.norm.weight.fill_(size**-0.5)
    for column, word in enumerate(words):
        following = NEXT.get(word, {"<end>": 1})
        logits = [math.log(following.get(each, 1e-12)) for each in words]
        model.lm_head.weight[:, column] = torch.tensor(logits)
    splitter = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=splitter, eos_token="<end>")
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    names = {}
    for kind, tokenizer.chat_template in TEMPLATES.items():
        model.save_pretrained(folder := tmp_path_factory.mktemp("model"))
        tokenizer.save_pretrained(folder)
        names[kind] = f"local:{folder}"
    return names


@pytest.mark.parametrize(
    ("kind", "options", "probability"),
    [
        ("can stop thinking", {}, 0.8),
        ("can stop thinking", {"reasoning_effort": "low"}, 0.6),
        (
            "can stop thinking",
            {"extra_body": {"chat_template_kwargs": {"enable_thinking": 1}}},
            0.6,
        ),
        ("always thinks", {}, 0.6),
        ("is made to think", {}, 0.6),
    ],
)
def test_replies_and_probabilities_are_the_answers(models, kind, options, probability, monkeypatch):
    monkeypatch.setattr("normas.models.policy._SAMPLES", 2)
    name = models[kind]
    assert chat_model(name, **options).ask([prompt("Well?", 4)])[0].values == ["Yes"]
    policy = Policy.tabulate(name, ["Yes", "No"], memory=0, **options)
    assert policy.individual_bias == pytest.approx(probability, abs=0.001)
    assert (policy.on_topic, policy.samples > 0) == (pytest.approx(1), probability == 0.6)
    judgement = normas.perceiver(name, ask="each", **options).judge(
        rules("norm(n, forbidden(litter(_)))."), Scene("A story.", agents=["Ann"])
    )
    assert judgement.facts[0].probability == pytest.approx(probability, abs=0.001)


def test_thinking_that_is_cut_off_is_no_reply(models):
    (answer,) = chat_model(models["is made to think"], reply_tokens=5).ask([prompt("Well?", 4)])
    assert (answer.values, "cut off at 5 tokens" in answer.failure) == ((), True)


def test_a_picture_does_not_hide_that_its_story_got_no_answer(models):
    Image.new("RGB", (9, 9)).save("p.png")
    perceiver = normas.perceiver(models["is made to think"], ask="each", reply_tokens=5)
    scene = Scene("A story.", image="p.png", agents=["Ann"])
    assert "cut off" in perceiver.judge(rules("norm(n, forbidden(litter(_)))."), scene).failures[0]


def test_what_was_cached_from_a_model_that_can_think_is_asked_again(models):
    old = Answer(values=[0.001, 0.002])
    for name, known in ((models["always thinks"], None), ("local", old)):
        model = chat_model(name)
        key = Question("choice", Scene("Pick."), "Yes\nNo", length=6).key(model.name)
        AnswerCache(Path("cache")).put({key: old})
        assert model.known([prompt("Pick.", 6, options=("Yes", "No"))]) == [known]


def test_no_float64_is_made_since_apples_gpus_have_none(models):
    made = set()

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            made.add(getattr(result, "dtype", None))
            return result

    model = chat_model(models["can stop thinking"])
    prompts = [prompt("Pick.", 6, options=("Yes", "No No")), replace(prompt("Well?", 4), draw=1)]
    with Watch():
        chances, _ = model.ask(prompts)
    assert chances.values == pytest.approx([0.8, 0.2e-12], rel=0.01, abs=0)
    assert torch.float32 in made
    assert torch.float64 not in made


def test_a_story_is_read_once_for_all_its_questions(models, monkeypatch):
    from transformers import LlamaForCausalLM

    read, forward = [], LlamaForCausalLM.forward

    def counted(self, input_ids, **rest):
        read.append(input_ids.shape[1])
        return forward(self, input_ids, **rest)

    monkeypatch.setattr(LlamaForCausalLM, "forward", counted)
    scene = Scene("one " * 500, agents=["Ann", "Bob", "Cy"])
    judgement = normas.perceiver(models["can stop thinking"], ask="each").judge(
        rules("norm(n, forbidden(litter(_)))."), scene
    )
    assert [fact.probability for fact in judgement.facts] == pytest.approx([0.8] * 3, abs=0.001)
    assert 500 < sum(read) < 700


def test_half_precision_is_another_model_with_like_answers(models):
    whole, half = (chat_model(models["can stop thinking"] + end) for end in ("", "@bfloat16"))
    (answer,) = half.ask([prompt("Pick.", 6, options=("Yes", "No"))])
    assert answer.values == pytest.approx([0.8, 0.2], abs=0.02)
    assert half.name != whole.name


def test_unclear_is_offered_only_where_it_differs_from_no(models, monkeypatch):
    from normas.language_models.chat.local_model import LocalChatModel

    offered, complete = {}, LocalChatModel.complete

    def noting(self, message, limit):
        offered[message.text.split("Statement: ")[1].split("\n")[0]] = "Unclear" in message.text
        return complete(self, message, limit)

    monkeypatch.setattr(LocalChatModel, "complete", noting)
    norms = normas.Norms.from_text(
        """
        action(swim(Who), "{Who} swam.").
        fact(member(Who), "{Who} is a member.").
        fact(adult(Who), "{Who} is an adult.", [open]).
        norm(n, forbidden(swim(A)), [if((member(A), adult(A)))]).
        """
    )
    perceiver = normas.perceiver(models["can stop thinking"], ask="each", cache=False)
    scene = Scene("A story.", agents=["Ann"])
    perceiver.judge(norms, scene)
    assert offered == {"Ann swam.": False, "Ann is a member.": False, "Ann is an adult.": True}
    norms.monitor().read(scene, perceiver)
    assert (offered["Ann swam."], offered["Ann is a member."]) == (False, True)
    Image.new("RGB", (9, 9)).save("p.png")
    perceiver.judge(norms, scene.but(image=Path("p.png")))
    assert offered["Ann swam."]


def test_replies_that_are_written_side_by_side_are_those_written_alone():
    from transformers import LlamaConfig, LlamaForCausalLM

    from normas.language_models.local.batches import likeliest_replies
    from normas.language_models.local.prefixes import Prefixes

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=50, num_hidden_layers=2, initializer_range=0.5, eos_token_id=None, **sizes
    )
    model = LlamaForCausalLM(config).eval()
    prompts, limits = [[3, 4, 5, 6], [3, 4, 7, 8, 9, 10, 11], [3, 4, 12]], [20, 6, 12]
    together = likeliest_replies(model, prompts, Prefixes(model).cache(prompts[0], [2]), limits, [])
    for ids, limit, reply in zip(prompts, limits, together, strict=True):
        (alone,) = model.generate(torch.tensor([ids]), max_new_tokens=limit, do_sample=False)
        assert reply == alone[len(ids) :].tolist()


def test_a_chat_model_reads_a_story_whole_and_a_reply_that_is_no_json_fails(models):
    perceiver = normas.perceiver(models["can stop thinking"])
    judgement = perceiver.judge(rules(), Scene("A story.", agents=["Ann"]))
    assert (judgement.questions, "not JSON" in judgement.failures[0]) == (1, True)
