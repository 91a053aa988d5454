"""Analysing one job's upload, and keeping its evidence."""

from collections.abc import Callable

from haulsight.inference.runner import Runner
from haulsight.media.clips import Summary, open_clip
from haulsight.media.images import decode_image
from haulsight.store.cameras import scene_of
from haulsight.store.evidence import Record, save_evidence
from haulsight.store.media import UPLOAD
from haulsight.store.site import Site
from haulsight.store.tables import JobRow
from haulsight.vision.clips.pipeline import analyse_clip
from haulsight.vision.frames import analyse_frame
from haulsight.vision.index import Index


def analyse_job(
    site: Site, runner: Runner, index: Index, job: JobRow, report: Callable[[float], None]
) -> tuple[Summary, list[Record]]:
    scene, threads = scene_of(job.camera), site.settings.threads
    with site.media.open(job.id, UPLOAD) as file:
        if job.kind == "frame":
            frame = decode_image(file, job.file_name)
            records = save_evidence(site.media, job.id, analyse_frame(runner, index, frame, scene))
            return Summary(width=frame.shape[1], height=frame.shape[0]), records
        with open_clip(file, job.file_name, threads) as clip:
            sightings = analyse_clip(
                runner, index, clip.frames(report, sparse=True), threads, scene
            )
            records = save_evidence(site.media, job.id, sightings)
    return clip.summary(), sorted(records, key=lambda record: record.result.start_s or 0)
