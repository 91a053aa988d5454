"""From a finished track to a sighting: read its best views, and vote across them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from haulsight.freight.companies import Role
from haulsight.inference.runner import Runner
from haulsight.vision.body import body_of, describe_truck, freight_share
from haulsight.vision.clips.direction import direction_of
from haulsight.vision.clips.joining import join_views, without_stubs
from haulsight.vision.clips.overlays import without_overlays
from haulsight.vision.clips.sampling import Sample
from haulsight.vision.clips.track import Track, View
from haulsight.vision.clips.tracking import LONGEST_HIDDEN_S
from haulsight.vision.evidence import Evidence, gather_evidence
from haulsight.vision.fusion import name_logos
from haulsight.vision.index import Index
from haulsight.vision.naming import name_views
from haulsight.vision.scene import Scene
from haulsight.vision.sightings import Logo, Passage, Sighting, small_picture
from haulsight.vision.trucks import TRUCK_SCORE
from haulsight.vision.voting import vote

# A vehicle that never grows to this share of the frame's height is traffic in the distance, which
# comes and goes from view too often to be counted.
LEAST_HEIGHT = 0.1
# Below this it has to be detected three times, and above it twice.
CLEAR_HEIGHT = 0.15
# A short track that vanishes into a longer one was a piece of the same truck.
MOST_FIXES_OF_A_PIECE = 3
# One detection is enough only for something this large: a near truck may pass between two.
LONE_FIX_AREA = 0.1
# Over many frames most cars get one high score. A truck's two best average more than this.
TRACK_SCORE = 0.87
# How sure the describer must be of a truck or van. A small one may well be a pickup or a 4x4.
LARGE_FREIGHT_SHARE, SMALL_FREIGHT_SHARE = 0.5, 0.75
# A car or a bus this large is read anyway, and counts if it names a fleet.
PROMINENT_AREA = 0.1
# A name this sure ends the reading.
SURE = 0.85
# Descriptors are dear, so only the best views' marks are looked up and kept.
VIEWS_WITH_MARKS = 2
# A truck with no lettering in this many of its best views has none in the next.
PLAIN_AFTER = 2


@dataclass(frozen=True)
class _Reading:
    view: View
    evidence: Evidence
    logos: list[Logo]


def is_passage(track: Track) -> bool:
    """Whether the track is worth any network's time."""
    boxes = [fix.box for fix in track.fixes]
    largest = max(box.area for box in boxes) / track.frame.area
    height = max(box.height for box in boxes) / min(track.frame[2:])
    if track.absorbed and len(boxes) <= MOST_FIXES_OF_A_PIECE:
        return False
    score = fmean(sorted(fix.score for fix in track.fixes)[-2:])
    if score < (TRUCK_SCORE if largest >= PROMINENT_AREA else TRACK_SCORE) or height < LEAST_HEIGHT:
        return False
    # A far truck that is coming nearer does not vanish where it stands: another track has it.
    stayed = boxes[0].nesting(boxes[-1]) > 0 and boxes[-1].area > boxes[0].area
    if height < CLEAR_HEIGHT and stayed and track.missed_s > LONGEST_HIDDEN_S:
        return False
    needed = 1 if largest >= LONE_FIX_AREA or track.stood else 2 if height >= CLEAR_HEIGHT else 3
    return len(boxes) >= needed


def sight(
    runner: Runner, index: Index, scene: Scene, track: Track, after: Sample
) -> Sighting | None:
    """None if the track turns out to be a car, a bus or scenery."""
    best = track.portrait
    descriptor = describe_truck(runner, scene.masked(best.sample.frame.pixels()), best.box)
    large = best.box.area >= PROMINENT_AREA * track.frame.area
    freight = freight_share(descriptor) >= (LARGE_FREIGHT_SHARE if large else SMALL_FREIGHT_SHARE)
    if not freight and not large:
        return None
    readings = _read(runner, index, scene, track, [track.before or after, after])
    # The view in which the name shows best stands for the passage.
    readings.sort(
        key=lambda each: -max((logo.score for logo in each.logos if logo.name), default=0)
    )
    views = [without_stubs(each.evidence, track.frame) for each in readings]
    if joined := join_views([(each.view, each.evidence) for each in readings], track.frame):
        views.append(joined)
    logos, companies, identifiers = name_views(runner, index, views)
    if not freight and not companies:
        return None
    first = readings[0]
    return Sighting(
        frame=track.frame,
        score=max(fix.score for fix in track.fixes),
        picture=small_picture(scene.masked(first.view.sample.frame.pixels()), first.view.box),
        views=tuple(views),
        logos=logos,
        companies=companies,
        identifiers=identifiers,
        body=body_of(
            descriptor, index.tuning.body, (line for view in views for line in view.lines)
        ),
        passage=Passage(
            tuple(track.fixes),
            track.seen_from,
            track.seen_until,
            direction_of(track),
            track.first_look,
            track.look,
        ),
    )


def _read(
    runner: Runner, index: Index, scene: Scene, track: Track, others: Sequence[Sample]
) -> list[_Reading]:
    readings: list[_Reading] = []
    for view in track.views:
        evidence = gather_evidence(
            runner, scene.masked(view.sample.frame.pixels()), view.box, view.hidden
        )
        if len(readings) >= VIEWS_WITH_MARKS:
            evidence = replace(evidence, marks=())
        evidence = without_overlays(runner, evidence, view, track, others)
        logos = name_logos(runner, index, without_stubs(evidence, track.frame))
        readings.append(_Reading(view, evidence, logos))
        named = vote(index, [logo for each in readings for logo in each.logos])
        if named and named[0].confidence >= SURE and named[0].logo_class.role is not Role.LESSOR:
            break
        if (
            len(readings) >= PLAIN_AFTER
            and not track.is_long
            and not any(map(_has_lettering, readings))
        ):
            break
    return readings


def _has_lettering(reading: _Reading) -> bool:
    return any(sum(map(str.isalpha, line.text)) > 2 for line in reading.evidence.lines)
