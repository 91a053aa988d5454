"""Cutting what moves out of a stream of packets. They are copied, never encoded again."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from haulsight.client.spool import Spool
from haulsight.media.clips import CLOCK_RESET_S, Frame
from haulsight.media.pixels import Pixels
from haulsight.vision.clips.motion import largest_mover, small_grey

log = logging.getLogger(__name__)

CHECK_EVERY_S = 0.2
LEAD_IN_S = 1.0
LEAD_OUT_S = 2.0
# Steady traffic is cut into pieces, so that results come in while it lasts.
LONGEST_S = 30.0
# A camera that sends no key frames must not fill the memory.
MOST_WAITING = 3000


@dataclass(frozen=True)
class _Held:
    packet: "av.Packet[Any]"
    time: float  # by the stream's clock
    arrived: datetime


@dataclass
class _Recording:
    path: Path
    container: OutputContainer
    first: _Held
    origin: int
    last_dts: int = -(2**62)


class Recorder:
    def __init__(self, stream: av.VideoStream, spool: Spool) -> None:
        self._stream, self._spool = stream, spool
        self._waiting: list[_Held] = []  # from a key frame on
        self._recording: _Recording | None = None
        self._still: Pixels | None = None
        self._now = self._checked_at = self._moved_at = -float("inf")

    def take(self, packet: "av.Packet[Any]") -> None:
        if packet.pts is None or packet.time_base is None:
            return
        held = _Held(packet, float(packet.pts * packet.time_base), datetime.now(UTC))
        if held.time < self._now - CLOCK_RESET_S:
            self.close()
            self._waiting, self._checked_at, self._moved_at = [], -float("inf"), -float("inf")
        self._now = held.time
        self._look(held)
        moving = held.time - self._moved_at < LEAD_OUT_S
        if (
            self._recording
            and packet.is_keyframe
            and (not moving or held.time - self._recording.first.time >= LONGEST_S)
        ):
            self.close()
        self._hold(held)
        if moving and not self._recording and self._waiting:
            self._open()
        while self._recording and self._waiting:
            self._write(self._recording, self._waiting.pop(0).packet)

    def close(self) -> None:
        recording, self._recording = self._recording, None
        if recording:
            try:
                recording.container.close()
            finally:
                self._spool.finish(recording.path)

    def _look(self, held: _Held) -> None:
        try:
            frames = self._stream.decode(held.packet)
        except av.FFmpegError:
            return  # a lost packet; the decoder recovers at the next key frame
        if frames and held.time - self._checked_at >= CHECK_EVERY_S:
            self._checked_at, grey = held.time, small_grey(Frame.of(frames[-1], held.time))
            if self._still is None or self._still.shape != grey.shape:
                self._still = grey
            # Against the last change and not the last frame, so that creeping adds up.
            elif largest_mover(self._still, grey):
                self._still, self._moved_at = grey, held.time

    def _hold(self, held: _Held) -> None:
        if self._recording or self._waiting or held.packet.is_keyframe:
            self._waiting.append(held)
        if held.packet.is_keyframe:
            starts = [
                index
                for index, each in enumerate(self._waiting)
                if each.packet.is_keyframe and each.time <= held.time - LEAD_IN_S
            ]
            del self._waiting[: max(starts, default=0)]
        if len(self._waiting) > MOST_WAITING:
            self._waiting.clear()

    def _open(self) -> None:
        if not self._spool.has_room():
            log.error("the spool's disk is full, so traffic is being missed")
            self._waiting.clear()
            return
        first, latest = self._waiting[0], self._waiting[-1]
        # The first packets after connecting arrive in a rush, so the latest has the truest time.
        path = self._spool.begin(latest.arrived - timedelta(seconds=latest.time - first.time))
        container = av.open(path, "w", "matroska")
        container.add_stream_from_template(self._stream)
        self._recording = _Recording(path, container, first, first.packet.pts or 0)

    def _write(self, recording: _Recording, packet: "av.Packet[Any]") -> None:
        pts = (packet.pts or 0) - recording.origin
        dts = pts if packet.dts is None else packet.dts - recording.origin
        # Cameras repeat and swap timestamps, which a muxer refuses.
        recording.last_dts = max(dts, recording.last_dts + 1)
        packet.pts, packet.dts = max(pts, recording.last_dts), recording.last_dts
        packet.stream = recording.container.streams[0]
        recording.container.mux(packet)
