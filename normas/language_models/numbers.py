"""Find the numbers in English text. Which of them a sentence means is for a model to say."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}

_DIGITS = r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,18}(?!\d))(?:\.\d+)?"
_WORD = rf"\b(?:{'|'.join(_WORDS)})\b"
_SCALE = rf"\b(?:{'|'.join(_SCALES)})\b"
_BELOW_100 = rf"(?:\b(?:{_TENS.replace(' ', '|')})[ -]{_WORD}|{_WORD})"
_NUMBER = re.compile(
    rf"(?:{_DIGITS}|{_BELOW_100}|{_SCALE})(?: {_SCALE}(?:(?: and)? {_BELOW_100})?|"
    rf"(?<=hundred)(?: and)? {_BELOW_100})*",
    re.IGNORECASE | re.ASCII,
)
_PART = re.compile(rf"{_DIGITS}|{_WORD}|{_SCALE}", re.ASCII)


def numbers_in(text: str) -> list[int | float]:
    """Each distinct number, written in digits or in words."""
    return list(dict.fromkeys(_value(found[0].lower()) for found in _NUMBER.finditer(text)))


def spelled_as_in(story: str, sentence: str) -> str:
    """The sentence with 3556000 written 3,556,000, if that is how the story writes it."""
    grouped = {each.replace(",", ""): each for each in re.findall(_DIGITS, story) if "," in each}
    return re.sub(_DIGITS, lambda number: grouped.get(number[0], number[0]), sentence)


def _value(phrase: str) -> int | float:
    total = group = 0.0
    parts = _PART.findall(phrase)
    if len(parts) == 1 and parts[0].lstrip("-").replace(",", "").isdigit():
        return int(parts[0].replace(",", ""))
    for part in parts:
        if part not in _SCALES:
            group += _WORDS[part] if part in _WORDS else float(part.replace(",", ""))
        elif _SCALES[part] < 1000:
            group = (group or 1) * _SCALES[part]
        else:
            total, group = total + (group or 1) * _SCALES[part], 0
    number = round(total + group, 12)
    return int(number) if number.is_integer() else number
