"""Body types, and what each can carry."""

from typing import Literal, get_args

BodyType = Literal[
    "box",
    "reefer",
    "curtainside",
    "tank",
    "flatbed",
    "dump",
    "container",
    "mixer",
    "car_carrier",
    "logging",
    "livestock",
    "hopper",
    "garbage",
    "bobtail",
    "van",
]
BODY_TYPES: tuple[BodyType, ...] = get_args(BodyType)

# The SCTG codes that a body can carry. One that is not listed can carry nearly anything.
LOADS: dict[str, frozenset[str]] = {
    body: frozenset(codes.split())
    for body, codes in {
        "mixer": "31",
        "car_carrier": "36",
        "logging": "25",
        "livestock": "01",
        "garbage": "41",
        "bobtail": "",
        "reefer": "03 04 05 06 07 08 21 43",
        "tank": "06 07 08 16 17 18 19 20 22 23 31 41",
        "hopper": "02 03 04 06 11 12 13 15 20 22 24 31",
        "dump": "02 03 04 10 11 12 13 14 15 19 22 26 31 41",
    }.items()
}
