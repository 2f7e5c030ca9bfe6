"""Contract checks, which any component can be put through, and sample data for a plugin's tests.

def test_it_keeps_its_contract():
    corefkit.testing.check("learner", "mine")
"""

from corefkit.testing._running import Outcome, check, outcomes
from corefkit.testing._samples import sample_documents, sample_mentions

__all__ = ["Outcome", "check", "outcomes", "sample_documents", "sample_mentions"]
