"""The named open corpora: where they come from, their splits and their licences."""

import corefkit
from corefkit_corpora.corpora import Craft, Ewt, Gap, Gum, LitBank, OntoGum, Tne


@corefkit.hookimpl
def corefkit_corpora() -> dict[str, type]:
    """The corpora."""
    return {
        "gum": Gum,
        "ontogum": OntoGum,
        "litbank": LitBank,
        "gap": Gap,
        "ewt": Ewt,
        "tne": Tne,
        "craft": Craft,
    }
