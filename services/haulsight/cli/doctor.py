"""`haulsight doctor`."""

import shutil
from collections.abc import Callable
from functools import cache

import typer

from haulsight.cli.terminal import print_table
from haulsight.errors import HaulsightError, UnavailableError
from haulsight.inference.backends import open_runner
from haulsight.inference.models import MODELS
from haulsight.settings import Settings

LEAST_FREE_BYTES = 2_000_000_000
LONGEST_WAIT_S = 600


def doctor() -> None:
    """Check this installation, and say what to do about each fault."""
    from haulsight.store.queue import backlog
    from haulsight.store.site import open_database, open_media
    from haulsight.store.tables import now
    from haulsight.worker.broker import CeleryScheduler
    from haulsight.worker.scheduler import KINDS

    settings = Settings()
    opened = cache(lambda: open_database(settings))

    def models() -> str:
        open_runner(settings).prepare(*MODELS)
        return (
            f"on Triton at {settings.triton_url}"
            if settings.triton_url
            else f"in {settings.models}"
        )

    def media() -> str:
        store = open_media(settings)
        store.check()
        return settings.media_url or str(settings.data_dir / "media")

    def disk() -> str:
        free = shutil.disk_usage(settings.data_dir if settings.data_dir.exists() else ".").free
        if free < LEAST_FREE_BYTES:
            raise UnavailableError(f"Only {free // 1_000_000:,} MB are free")
        return f"{free // 1_000_000_000:,} GB free"

    def broker() -> str:
        if not settings.broker_url:
            return "none, so `serve` runs the jobs"
        CeleryScheduler(settings.broker_url.get_secret_value()).check()
        return "it answers"

    def queue() -> str:
        with opened().read() as session:
            waiting = [backlog(session, kind) for kind in KINDS]
        for each in waiting:
            if each.oldest and (now() - each.oldest).total_seconds() > LONGEST_WAIT_S:
                raise UnavailableError(f"A job has waited since {each.oldest:%F %R} UTC")
        return f"{sum(each.count for each in waiting):,} waiting"

    checks: dict[str, tuple[Callable[[], object], str]] = {
        "models": (models, "Run `haulsight models fetch`, or start Triton."),
        "database": (
            lambda: opened().engine.url.set(query={}),
            "Check HAULSIGHT_DATABASE_URL or HAULSIGHT_DATA_DIR.",
        ),
        "media": (media, "Check HAULSIGHT_MEDIA_URL and the AWS_* variables, or the folder."),
        "disk": (disk, "Free some space, or set a retention."),
        "broker": (broker, "Start Redis, and check HAULSIGHT_BROKER_URL."),
        "queue": (queue, "Start `haulsight serve` or more workers."),
    }
    rows: list[tuple[str, str, object]] = []
    for part, (check, advice) in checks.items():
        try:
            rows.append((part, "ok", check()))
        except (HaulsightError, OSError) as error:
            rows.append((part, "FAULT", f"{error}\n{advice}"))
    print_table(("Part", "State", "Details"), rows)
    if any(state != "ok" for _, state, _ in rows):
        raise typer.Exit(1)
