"""Texts that nobody means to resolve, and somebody will. Each function takes a count of words."""

import random
from itertools import count, cycle, islice
from pathlib import Path

STORY = Path(__file__).parents[2] / "examples/texts/story.txt"
FIRST = str.split("Maria Tom Ann John Priya Wei Omar Lucy Pedro Ingrid Sam Nadia Paul Grace")
SYLLABLES = str.split("ba ker son mor ri ton val dez lin ho wick sta go ran nel du fer pa")


def names():
    rng = random.Random(0)
    while True:
        yield f"{rng.choice(FIRST)} {''.join(rng.choices(SYLLABLES, k=4)).title()}"


def filled(pieces, words):
    """As many of the pieces as have that many words."""
    taken = []
    while words > 0:
        taken.append(next(pieces))
        words -= len(taken[-1].split())
    return "".join(taken)


def prose(words):
    story, people = STORY.read_text(encoding="utf-8"), names()
    return filled((story.replace("Maria Alvarez", next(people)) + "\n" for _ in count()), words)


def no_punctuation(words):
    return " ".join("".join(c for c in prose(words) if c.isalnum() or c.isspace()).split()).lower()


def one_word(words):
    return "Buffalo " * words


def one_token(words):
    return "".join(random.Random(0).choices("abcdefghij", k=50 * words))


def name_list(words):
    return filled((f"{name}\n" for name in names()), words)


def one_surname(words):
    return filled((f"{name.split()[1]} Smith met Mr. Smith. " for name in names()), words)


def table(words):
    rows = (f"{n}\t{name}\t{n * 37 % 1000}.50\tParis\n" for n, name in enumerate(names()))
    return "Staff\n\n" + filled(rows, words)


def source_code(words):
    lines = "def f{0}(self, it):\n    x = self.items[{0}] + len('it')\n    return x * 2\n"
    return filled(map(lines.format, count()), words)


def cyrillic(words):
    return filled(cycle(["Мария помахала рукой. ", "Том поблагодарил её, и она ушла.\n"]), words)


def chinese(words):
    rng = random.Random(0)
    return "".join(
        chr(0x4E00 + rng.randrange(3000)) + "。" * (n % 20 == 19) for n in range(2 * words)
    )


def quotations(words):
    return filled((f'"I told you," said {name}. "You did," she said.\n' for name in names()), words)


def open_quotations(words):
    return filled(cycle(["“I saw ‘it ", "(and [he "]), words)


def speaker_turns(words):
    return filled((f"{name.upper()}: I thank you.\n" for name in names()), words)


def pronouns(words):
    return " ".join(islice(cycle(str.split("he she it they him her his I you we")), words))


def one_chain(words):
    return "Maria came. " + filled(cycle(["She said that she lost her hat. "]), words)


def coordination(words):
    return filled((f"{name} and " for name in names()), words) + "I left. They came back."


def nested_phrases(words):
    return filled(cycle(["the friend of ", "the sister of ", "the dog's owner of "]), words) + "Tom"


def blank_lines(words):
    return "Maria waved." + " \n" * (25 * words) + "Tom thanked her."


def punctuation(words):
    return "".join(random.Random(0).choices(".,;:!?-'\"()*_ ", k=2 * words))


SIZES = {
    **dict.fromkeys((prose, no_punctuation, one_word, one_token, name_list, table), 100_000),
    **dict.fromkeys((source_code, cyrillic, chinese, blank_lines), 100_000),
    **dict.fromkeys((one_surname, quotations, open_quotations, speaker_turns, pronouns), 30_000),
    **dict.fromkeys((one_chain, coordination, nested_phrases, punctuation), 30_000),
}
"""The larger of the two sizes at which each is measured."""
