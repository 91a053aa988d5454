"""The database's catalog as an index."""

from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.inference.runner import Runner
from haulsight.store.carriers import find_carrier
from haulsight.store.classes import as_class
from haulsight.store.database import Database
from haulsight.store.galleries import described_pictures, fill_descriptors
from haulsight.store.tables import CatalogStateRow, LogoClassRow
from haulsight.vision.index import Index, Mistakes
from haulsight.vision.logos.gallery import Gallery
from haulsight.vision.tuning import Tuning


def build_index(database: Database, runner: Runner) -> Index:
    fill_descriptors(database, runner)
    with database.read() as session:
        rows = session.scalars(select(LogoClassRow).order_by(LogoClassRow.name_key)).all()
        names = {row.name for row in rows}
        gallery, refused = (
            Gallery([each[1:] for each in described_pictures(session, refused) if each[1] in names])
            for refused in (False, True)
        )
        lettering = {(row.name, text) for row in rows for text in row.refused_lettering}
        tuning = stored_tuning(session)
    census = partial(find_carrier, database)
    return Index(list(map(as_class, rows)), gallery, tuning, Mistakes(lettering, refused), census)


def stored_tuning(session: Session) -> Tuning | None:
    stored = session.scalar(select(CatalogStateRow.tuning))
    return Tuning.model_validate(stored) if stored else None
