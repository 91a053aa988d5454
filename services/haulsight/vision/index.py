"""A catalog in the form in which it is searched."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass, field

from haulsight.freight.companies import Carrier, LogoClass
from haulsight.vision.logos.gallery import Gallery
from haulsight.vision.text.names import NameMatcher
from haulsight.vision.tuning import Tuning

Census = Callable[[str], Carrier | None]


@dataclass(frozen=True)
class Mistakes:
    """What people's corrections have shown not to be a class."""

    lettering: Collection[tuple[str, str]] = ()  # a class's name, and the text that was read
    marks: Gallery = field(default_factory=lambda: Gallery([]))


class Index:
    """Never changed once made, so threads share it and a new catalog is a new index."""

    def __init__(
        self,
        classes: Sequence[LogoClass],
        gallery: Gallery,
        tuning: Tuning | None = None,
        mistakes: Mistakes | None = None,
        census: Census = lambda _: None,
    ) -> None:
        self.classes = {logo_class.name: logo_class for logo_class in classes}
        self.owners = {
            number: each for each in classes for number in each.usdot + each.container_prefixes
        }
        self.names = NameMatcher(classes)
        self.gallery, self.census = gallery, census
        self.tuning = tuning if tuning and tuning.is_current else Tuning()
        self.mistakes = mistakes or Mistakes()

    def tuned(self, tuning: Tuning) -> "Index":
        other = copy(self)
        other.tuning = tuning
        return other
