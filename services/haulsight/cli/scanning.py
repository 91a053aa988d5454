"""Analysing one file for `scan`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from haulsight.cli.terminal import source_name
from haulsight.errors import BadInputError
from haulsight.inference.runner import Runner
from haulsight.media.clips import open_clip
from haulsight.media.files import kind_of
from haulsight.media.images import encode_jpeg, read_image
from haulsight.media.opening import open_input
from haulsight.media.video_writer import write_video
from haulsight.results import FileResult, SightingResult
from haulsight.vision.annotation import Style, annotate_clip, annotate_frame
from haulsight.vision.clips.pipeline import analyse_clip
from haulsight.vision.frames import analyse_frame, analyse_whole_frame
from haulsight.vision.index import Index


@dataclass(frozen=True)
class Scanner:
    runner: Runner
    index: Index
    threads: int
    whole_frame: bool
    report_progress: Callable[[Path, float], None]

    def scan(self, path: Path, annotated: Path | None) -> FileResult:
        """`annotated` is where to write the drawn copy, without its suffix."""
        if annotated:
            annotated.parent.mkdir(parents=True, exist_ok=True)
        return (self._clip if kind_of(path) == "clip" else self._frame)(path, annotated)

    def _frame(self, path: Path, annotated: Path | None) -> FileResult:
        frame = read_image(path)
        analyse = analyse_whole_frame if self.whole_frame else analyse_frame
        sightings = analyse(self.runner, self.index, frame)
        if annotated:
            Path(f"{annotated}.jpg").write_bytes(encode_jpeg(annotate_frame(frame, sightings)))
        return FileResult(
            source=source_name(path),
            kind="frame",
            width=frame.shape[1],
            height=frame.shape[0],
            sightings=list(map(SightingResult.of, sightings)),
        )

    def _clip(self, path: Path, annotated: Path | None) -> FileResult:
        if self.whole_frame:
            raise BadInputError(f"{path}: --whole-frame is for images, and this is a clip")
        name, results, passages = source_name(path), [], []
        with open_input(path) as file:
            with open_clip(file, name, self.threads) as clip:
                frames = clip.frames(lambda share: self.report_progress(path, share), sparse=True)
                for sighting in analyse_clip(self.runner, self.index, frames, self.threads):
                    results.append(SightingResult.of(sighting))
                    if annotated and sighting.passage:
                        passages.append((sighting.passage, Style.of(sighting)))
            if annotated:
                with open_clip(file, name, self.threads) as again:
                    write_video(Path(f"{annotated}.mp4"), annotate_clip(again.frames(), passages))
        return FileResult(
            source=name,
            kind="clip",
            **vars(clip.summary()),
            sightings=sorted(results, key=lambda result: result.start_s or 0),
        )
