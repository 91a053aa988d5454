"""`haulsight send`."""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from haulsight.cli.batch import Batch, JsonOption, Paths, files_in
from haulsight.cli.terminal import source_name, tell
from haulsight.results import FileError

UPLOADS_AT_ONCE = 4

UrlOption = Annotated[str, typer.Option("--url", envvar="HAULSIGHT_URL", help="The gateway.")]
KeyOption = Annotated[
    str, typer.Option("--key", envvar="HAULSIGHT_API_KEY", help="An ingest or admin key.")
]
CameraOption = Annotated[str | None, typer.Option("--camera", help="The camera's name.")]
DEFAULT_URL = "http://127.0.0.1:8000"


def send(
    paths: Paths,
    key: KeyOption,
    url: UrlOption = DEFAULT_URL,
    camera: CameraOption = None,
    file_times: Annotated[
        bool, typer.Option("--file-times", help="Date each file by when it was last modified.")
    ] = False,
    patience: Annotated[
        float, typer.Option(min=0, help="Seconds to keep trying a gateway that is away.")
    ] = 15,
    as_json: JsonOption = False,
) -> None:
    """Upload files to a gateway. Run it again to resume: no file is counted twice."""
    from haulsight.client.gateway import Gateway

    files, gateway = files_in(paths), Gateway(url, key, patience)

    def send_file(path: Path) -> dict[str, object]:
        modified = (
            datetime.fromtimestamp(path.stat().st_mtime, UTC)
            if file_times and path.exists()
            else None
        )
        return {"source": source_name(path), **vars(gateway.send(path, camera, modified))}

    batch = Batch("Sending", UPLOADS_AT_ONCE)
    tally: Counter[object] = Counter()
    for result in batch.each(send_file, files):
        tally["failed" if isinstance(result, FileError) else result["already_sent"]] += 1
        if as_json:
            print(json.dumps(dict(result)), flush=True)
    tell(f"{tally[False]} sent, {tally[True]} already there, {tally['failed']} refused")
    batch.finish()
