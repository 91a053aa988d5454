"""Choosing the side of the scheduling seam."""

from haulsight.inference.runner import Runner
from haulsight.store.site import Site
from haulsight.worker.jobs import Worker
from haulsight.worker.scheduler import Scheduler
from haulsight.worker.threads import ThreadScheduler


def open_scheduler(site: Site, runner: Runner) -> Scheduler:
    if site.settings.broker_url:
        from haulsight.worker.broker import CeleryScheduler  # late, as Celery is slow to import

        return CeleryScheduler(site.settings.broker_url.get_secret_value())
    worker = Worker(site, runner)
    worker.warm_up()
    return ThreadScheduler(worker)
