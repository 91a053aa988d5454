import io

import pytest
from sqlalchemy import update

from haulsight.errors import QueueFullError
from haulsight.gateway.problems import explain
from haulsight.store import queue
from haulsight.store.media import UPLOAD
from haulsight.store.tables import JobRow, now
from haulsight.store.uploads import Upload, accept, delete_job
from haulsight.worker.jobs import Worker
from tests.scenes import truck_jpeg


def add(site, key=None):
    return accept(site, Upload("frame", io.BytesIO(truck_jpeg()), "a.jpg", None, None, None, key))


def let_time_pass(site):
    """End every lease and every pause."""
    with site.database.write() as session:
        session.execute(update(JobRow).values(due_at=now()))


def claim(site):
    let_time_pass(site)
    with site.database.write() as session:
        return queue.claim(session, "frame", 60)


def abandon(site):
    let_time_pass(site)
    with site.database.write() as session:
        return [job.id for job in queue.recover_abandoned(session)]


def stored(site, job):
    with site.database.read() as session:
        return session.get(JobRow, job.id)


def test_a_full_queue_refuses_new_uploads_but_answers_repeats(site):
    first = add(site, "1")
    add(site)
    add(site)
    with pytest.raises(QueueFullError) as refusal:
        add(site)
    answer = explain(refusal.value)
    assert (answer.status_code, answer.headers["retry-after"]) == (429, "5")
    assert add(site, "1").id == first.id


def test_a_worker_that_lost_its_lease_cannot_end_the_job(site):
    job = add(site)
    slow = claim(site)
    assert abandon(site) == [job.id]
    fresh = claim(site)
    with site.database.write() as session:
        assert queue.still_held(session, slow) is None
        assert queue.still_held(session, fresh).id == job.id


def test_a_job_that_keeps_killing_its_worker_fails(site):
    job = add(site)
    for _ in range(queue.MOST_ATTEMPTS):
        assert claim(site).id == job.id
        abandon(site)
    assert claim(site) is None
    assert "the worker stopped" in stored(site, job).error


def test_a_job_that_keeps_raising_fails_with_its_cause_and_blocks_nothing(site, runner):
    broken, sound = add(site), add(site)
    next(site.settings.data_dir.rglob(f"{broken.id}.{UPLOAD}")).unlink()
    worker = Worker(site, runner)
    while worker.run_next("frame"):
        let_time_pass(site)
    assert (stored(site, broken).status, stored(site, sound).status) == ("failed", "done")
    assert "has no upload" in stored(site, broken).error

    delete_job(site, "test", sound.id)
    assert not list(site.settings.data_dir.rglob(f"{sound.id}*"))
