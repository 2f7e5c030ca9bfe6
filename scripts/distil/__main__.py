"""Rebuild the bundled encoder and the four models on it: python -m scripts.distil

It needs the extra `train` and the corpora. After an interruption, the same command goes on.
"""

from corefkit import progress
from scripts.distil import export, lessons, models, teaching

for corpus in (*lessons.ANNOTATED, *lessons.MODEL_LABELLED):
    lessons.label(corpus)
teaching.teach()
export.export()
with progress.shown():
    models.main()
