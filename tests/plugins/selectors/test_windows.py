import numpy as np
import pytest

from corefkit_selectors.windows import All, Denis2007, Window, Yang2005
from sketches import sketch

RESOLVING, TRAINING = False, True


def chosen(selector, text, training):
    """The letters of the last mention's candidates. Another document stands before this one."""
    mentions, gold = sketch("X.Y.Z", text)
    candidates = selector.select(mentions, np.arange(len(mentions)), gold if training else None)
    assert (candidates.candidate < candidates.anaphor).all()
    assert (candidates.candidate >= mentions.earliest[candidates.anaphor]).all()
    return "".join(mentions.text[candidates.take(slice(-1, None)).candidate].tolist())


@pytest.mark.parametrize(
    ("selector", "text", "training", "expected"),
    [
        (All(), "A.B.C.D.E.F.GH", RESOLVING, "ABCDEFG"),
        (All(anaphors="pronouns"), "A.BC", RESOLVING, ""),
        (All(anaphors="pronouns"), "A.Bc", TRAINING, "AB"),
        (Window(sentences=1), "A.BC.DE", RESOLVING, "BCD"),
        (Window(sentences=0), "A.BC.DE", TRAINING, "D"),
        (Window(sentences=1), "A..B", RESOLVING, ""),
        (Window(sentences=None, mentions=2), "A.B.C.D", RESOLVING, "BC"),
        (Window(sentences=3, anaphors="pronouns"), "A.B.C.D.Ea", TRAINING, "BCDE"),
        (Yang2005(), "A.B.C.D.E.FG", TRAINING, "BCDEF"),
        (Yang2005(), "A.B.C.D.E.Fg", RESOLVING, "BCDEF"),
        (Yang2005(), "A.B.C.D.E.FG", RESOLVING, "ABCDEF"),
        (Yang2005(reach=1), "A.B.C.D.E.FG", RESOLVING, "EF"),
        (Denis2007(), "A.B.C.D.Ea", RESOLVING, "BCDE"),
        (Denis2007(), "A.BA", RESOLVING, ""),
        (Denis2007(), "A.BA", TRAINING, ""),
        (Denis2007(anaphors="all"), "A.BA", RESOLVING, "AB"),
        (Denis2007(), "A.B.C.D.E.F.Gc", TRAINING, "BCDE"),
        (Denis2007(), "A.B.C.Dc", TRAINING, "BCD"),
        (Denis2007(), "A.B.C.D.Ef", TRAINING, "BCDE"),
        (Denis2007(before=10, after=None), "Q.A..........K.L.M.N.Ok", TRAINING, "AKLMNO"),
    ],
)
def test_the_candidates_of_an_anaphor(selector, text, training, expected):
    assert chosen(selector, text, training) == expected


@pytest.mark.parametrize("selector", [All(), Window(), Yang2005(), Denis2007()])
@pytest.mark.parametrize("training", [RESOLVING, TRAINING])
def test_a_table_without_mentions(selector, training):
    mentions, gold = sketch(".")
    candidates = selector.select(mentions, np.arange(0), gold if training else None)
    assert candidates.offsets.tolist() == [0]
