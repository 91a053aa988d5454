"""Following a camera's RTSP or HTTP stream, through every disconnection."""

import errno
import logging
import ssl
import threading
import time
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlsplit

import av

from haulsight.client.recorder import Recorder
from haulsight.client.spool import Spool

log = logging.getLogger(__name__)

SCHEMES = ("rtsp", "rtsps", "http", "https")
TIMEOUT_S = 10
LONGEST_PAUSE_S = 10
MILLISECOND = Fraction(1, 1000)

_OPTIONS = {
    # UDP loses packets behind NAT and on radio links.
    "rtsp_transport": "tcp",
    # Without "file", whatever the camera answers cannot point at this machine's disk.
    "protocol_whitelist": "rtsp,rtsps,rtp,http,https,tcp,tls,crypto",
}


def without_secrets(url: str) -> str:
    """Only the scheme and host: cameras take passwords in the path and the query as well."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{urlsplit('//' + rest.rpartition('@')[2]).netloc}"


def tls_options(trusted: Path | None, trust_any: bool) -> dict[str, str]:
    """Left to itself, FFmpeg checks no certificate, and would give anyone the camera's password."""
    authorities = trusted or ssl.get_default_verify_paths().cafile
    checked = {"tls_verify": "0" if trust_any else "1"}
    return checked | ({"ca_file": str(authorities)} if authorities else {})


def follow_stream(url: str, tls: dict[str, str], spool: Spool, stopping: threading.Event) -> None:
    pause = 0.5
    while not stopping.is_set():
        try:
            _record(url, tls, spool, stopping)
            cause, pause = "the stream ended", 0.5
        except (av.FFmpegError, OSError) as error:
            # Not the error's own text, which holds the URL.
            cause, pause = error.strerror or type(error).__name__, min(2 * pause, LONGEST_PAUSE_S)
            if error.errno == errno.EIO and url.lower().startswith(("https:", "rtsps:")):
                cause += ", as when the camera's certificate is not trusted. See --trust"
        if not stopping.wait(pause):
            log.warning("reconnecting: %s", cause, extra={"source": without_secrets(url)})


def _record(url: str, tls: dict[str, str], spool: Spool, stopping: threading.Event) -> None:
    with av.open(url, "r", container_options=_OPTIONS | tls, timeout=TIMEOUT_S) as container:
        if not container.streams.video:
            raise OSError(0, "the stream has no video")
        stream = container.streams.video[0]
        log.info("connected", extra={"source": without_secrets(url)})
        # Motion JPEG has no timestamps, and FFmpeg would make them up at 25 a second.
        untimed = container.format.name in ("mpjpeg", "mjpeg")
        with closing(Recorder(stream, spool)) as recorder:
            for packet in container.demux(stream):
                if stopping.is_set():
                    return
                if untimed:
                    packet.time_base = MILLISECOND
                    packet.pts = packet.dts = round(time.monotonic() / MILLISECOND)
                if packet.size:
                    recorder.take(packet)
