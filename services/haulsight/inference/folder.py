"""The model folder: one ONNX file per model and precision, built on first use."""

from pathlib import Path

from filelock import FileLock

from haulsight.inference.models import Model, Precision


def model_file(folder: Path, model: Model, precision: Precision = "fp32") -> Path:
    """The model's graph. A file that is already there is used as it is, whoever put it there."""
    path = folder / f"{model.tag}.{precision}.onnx"
    if path.exists():
        return path
    # Imported late: onnx and the hub client would add a third of a second to every start.
    from haulsight.inference.graphs import build_graph, convert_graph

    source = None if precision == "fp32" else model_file(folder, model)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not path.exists():
            proto = convert_graph(model, source, precision) if source else build_graph(model)
            partial = path.with_suffix(".partial")
            partial.write_bytes(proto.SerializeToString())
            partial.replace(path)
    return path
