"""Sightings written straight into a store, with no network run."""

import io

import numpy as np

from haulsight.freight.companies import LogoClass
from haulsight.store import queue
from haulsight.store.evidence import save_evidence
from haulsight.store.mappings import site_mapping
from haulsight.store.sightings import add_sightings, job_changed
from haulsight.store.tables import JobRow
from haulsight.store.uploads import Upload, accept
from haulsight.vision.body import Body
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence
from haulsight.vision.sightings import Company, Sighting

BOX = Box(0, 0, 60, 30)


def add_job(site, time, camera="north", trucks=(("Bex",),)):
    """Each truck is the names on it."""
    job = accept(site, Upload("frame", io.BytesIO(b"frame"), "a.jpg", camera, time, None, None))
    sightings = [
        Sighting(
            BOX,
            1,
            np.zeros((30, 60, 3), np.uint8),
            (Evidence(BOX),),
            (),
            tuple(Company(LogoClass(name, naics="311919"), 0.9) for name in names),
            body=Body("box", 0.9),
        )
        for names in trucks
    ]
    records = save_evidence(site.media, job.id, sightings)
    with site.database.write() as session:
        held = session.get(JobRow, job.id)
        add_sightings(session, held, records, site_mapping(session))
        queue.finish(held)
        job_changed(session, held)
    return job.id
