"""Starting ONNX Runtime, in the one way that gives the same numbers whatever else is running."""

import os
import sys
from typing import Any

from wordlab.runtime.errors import WordlabError


def onnx_runtime() -> Any:
    """The library, with its telemetry turned off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library starts
    try:
        import onnxruntime
    except ImportError as error:
        lacks_dll = sys.platform == "win32" and not isinstance(error, ModuleNotFoundError)
        remedy = "Install Microsoft's Visual C++ Redistributable" if lacks_dll else "Run: pip install onnxruntime"
        raise WordlabError(f"ONNX Runtime, which runs encoders, could not be loaded ({error}). {remedy}") from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session_options() -> Any:
    options = onnx_runtime().SessionOptions()
    options.intra_op_num_threads = 1  # texts are shared out among the cores, not the parts of one product
    options.log_severity_level = 4  # failures arrive as exceptions
    return options


def start_session(model: bytes, options: Any) -> Any:
    return onnx_runtime().InferenceSession(model, options, providers=["CPUExecutionProvider"])
