"""Selectors: which earlier mentions an anaphor may be linked to."""

from collections.abc import Mapping

import corefkit
from corefkit_selectors.pruned import Pruned
from corefkit_selectors.windows import All, Denis2007, Window, Yang2005


@corefkit.hookimpl
def corefkit_selectors() -> Mapping[str, type]:
    return {
        "all": All,
        "window": Window,
        "yang2005": Yang2005,
        "denis2007": Denis2007,
        "pruned": Pruned,
    }
