"""A whole novel as one document: its people stay whole, and stay apart."""

import re
from collections import Counter

import numpy as np
import pytest

import corefkit
from corefkit_formats.display.tables import entities_of

PRONOUNS = {
    "he": {"he", "him", "his", "himself"},
    "she": {"she", "her", "hers", "herself"},
}
MAIN = {
    "Elizabeth": "she",
    "Jane": "she",
    "Mr. Darcy": "he",
    "Mr. Bingley": "he",
    "Mrs. Bennet": "she",
    "Mr. Collins": "he",
}
CAST = str.split(
    "Elizabeth;Jane;Lydia;Kitty;Mary;Mr. Bennet;Mrs. Bennet;(Mr. )?Darcy;Miss Darcy;(Mr. )?Bingley;"
    "Miss Bingley;(Mr. )?Wickham;Mr. Collins;Charlotte( Lucas)?;Sir William( Lucas)?;Mr. Gardiner;"
    "Mrs. Gardiner;Lady Catherine( de Bourgh)?;Colonel Fitzwilliam",
    ";",
)
RELATIVES = ("Mr. Bennet", "Miss Bingley", "Miss Darcy", "Mrs. Collins")


def chains_of(name, document):
    """How often the shortest mention that covers the name lies in each chain, or in None."""
    rows = [(m.start, m.end, n) for n, chain in enumerate(document.chains) for m in chain.mentions]
    start, end, number = np.array(sorted(rows, key=lambda row: row[1] - row[0])).T
    pattern = r"(?<![^\W_])" + r"\s+".join(map(re.escape, name.split())) + r"(?![^\W_])"
    return Counter(
        next(iter(number[(start <= found.start()) & (found.end() <= end)]), None)
        for found in re.finditer(pattern, document.text)
    )


def check_the_cast(document):
    people = [entity for entity in entities_of(document) if entity.type == "person"][:15]
    assert people[0].name == "Elizabeth"
    assert {"Lizzy", "Eliza"} <= set(people[0].other_names)
    characters = [
        next((one for one in CAST if re.fullmatch(one, person.name)), person.name)
        for person in people
    ]
    assert len(set(characters) & set(CAST)) == 15, characters
    assert not any({"Mary King", "Maria"} & set(person.other_names) for person in people)
    assert not any("Netherfield" in person.other_names for person in people)


@pytest.mark.parametrize("model", ["ranking", "round-robin"])
def test_the_main_characters_have_a_chain_each(data, model):
    path = data / "books" / "pride_and_prejudice.txt"
    if not path.exists():
        pytest.skip(f"needs the text of Pride and Prejudice as {path}")
    document = corefkit.load(model)(path.read_text(encoding="utf-8"))
    if model == "ranking":
        check_the_cast(document)
    homes = {name: chains_of(name, document) for name in (*MAIN, *RELATIVES)}
    main = {name: counts.most_common(1)[0][0] for name, counts in homes.items()}
    assert None not in main.values()
    assert len(set(main.values())) == len(main)
    figures = {}
    for name, gender in MAIN.items():
        words = Counter(m.text.lower() for m in document.chains[main[name]].mentions)
        pronouns = {kind: sum(words[w] for w in forms) for kind, forms in PRONOUNS.items()}
        total = sum(pronouns.values())
        figures[name] = (
            homes[name][main[name]] / homes[name].total(),
            total,
            pronouns[gender] / total,
        )
    print(figures)
    assert all(a >= 0.9 and n >= 50 and right >= 0.9 for a, n, right in figures.values()), figures
