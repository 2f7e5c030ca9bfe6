"""ONNX Runtime, without the telemetry that its official builds store and send by default."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def session(graph: Path | bytes, threads: int, without: Sequence[str] = ()) -> Any:
    """A graph, ready to run on the CPU. `without` names optimizers to leave out."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # which is read when the library is first imported
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=list(without)
    )
