"""`haulsight watch`."""

import hashlib
import logging
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from haulsight.cli.send import DEFAULT_URL, CameraOption, KeyOption, UrlOption
from haulsight.errors import BadInputError, HaulsightError, UnavailableError
from haulsight.settings import Settings

log = logging.getLogger(__name__)

IDLE_S, RETRY_S = 0.5, 3


def watch(
    source: Annotated[
        str,
        typer.Argument(
            envvar="HAULSIGHT_SOURCE", help="An rtsp:// or http:// stream, or a folder."
        ),
    ],
    key: KeyOption,
    url: UrlOption = DEFAULT_URL,
    camera: CameraOption = None,
    spool: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where recordings wait for the gateway.")
    ] = None,
    trust: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="The camera's certificate or its authority's, as PEM.",
        ),
    ] = None,
    trust_any: Annotated[
        bool, typer.Option("--trust-any", help="Do not check the camera's certificate.")
    ] = False,
) -> None:
    """Follow a camera, and send what moves to a gateway."""
    from haulsight.client.drop_folder import DropFolder
    from haulsight.client.gateway import Gateway
    from haulsight.client.spool import Spool
    from haulsight.client.stream import SCHEMES, follow_stream, tls_options, without_secrets
    from haulsight.logs import start_json_logs

    is_stream = source.partition("://")[0].lower() in SCHEMES and "://" in source
    if not is_stream and not Path(source).is_dir():
        shown = without_secrets(source) if "://" in source else source.rpartition("@")[2]
        raise BadInputError(f"{shown}: not a folder, or a stream ({', '.join(SCHEMES)})")
    # Passages are joined by camera, so there has to be one.
    camera = camera or (
        without_secrets(source).partition("://")[2] if is_stream else Path(source).resolve().name
    )
    folder = (
        spool or Settings().data_dir / "spool" / hashlib.sha256(camera.encode()).hexdigest()[:12]
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    gateway, stopping = Gateway(url, key, patience_s=0), threading.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: stopping.set())
    start_json_logs()
    try:
        with FileLock(folder / ".lock", timeout=0), ThreadPoolExecutor(1) as background:
            if is_stream:
                recordings, tls = Spool(folder), tls_options(trust, trust_any)
                following = background.submit(follow_stream, source, tls, recordings, stopping)
                following.add_done_callback(lambda _: stopping.set())
                _keep_sending(lambda: recordings.send_oldest(gateway, camera), stopping)
                following.result()
            else:
                dropped = DropFolder(Path(source).resolve(), folder / "sent.jsonl")
                _keep_sending(lambda: dropped.send_oldest(gateway, camera), stopping)
    except Timeout as error:
        raise BadInputError(
            f"{folder}: another watch is using it. Give each its own --camera."
        ) from error


def _keep_sending(send_oldest: Callable[[], bool], stopping: threading.Event) -> None:
    try:
        while not stopping.is_set():
            try:
                if not send_oldest():
                    stopping.wait(IDLE_S)
            except HaulsightError as error:
                # Even a refused key ends nothing: the recordings wait until it is put right.
                log.log(
                    logging.WARNING if isinstance(error, UnavailableError) else logging.ERROR,
                    "%s",
                    error,
                )
                stopping.wait(RETRY_S)
    finally:
        stopping.set()
