"""A sighting as one flat row, for spreadsheets and data frames."""

from haulsight.results import SightingResult

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("x1", "y1", "x2", "y2"), int),
    **dict.fromkeys(("score", "start_s", "end_s"), float),
    **dict.fromkeys(("direction", "body", "company"), str),
    "confidence": float,
    **dict.fromkeys(("role", "other_companies", "identifiers"), str),
    **dict.fromkeys(("naics", "naics_title", "sctg", "sctg_title", "basis", "text"), str),
}


def flattened(sighting: SightingResult) -> dict[str, object]:
    fields = {
        **dict(zip(("x1", "y1", "x2", "y2"), sighting.box, strict=True)),
        **vars(sighting),
        **(vars(sighting.company) if sighting.company else {}),
        **(vars(sighting.commodity) if sighting.commodity else {}),
        "body": sighting.body and sighting.body.type,
        "company": sighting.company and sighting.company.name,
        "other_companies": "; ".join(company.name for company in sighting.companies[1:]),
        "identifiers": "; ".join(f"{each.type} {each.value}" for each in sighting.identifiers),
        "text": "; ".join(logo.text for logo in sighting.logos if logo.text),
    }
    return {name: fields.get(name) for name in COLUMNS}
