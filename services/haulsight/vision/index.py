"""A catalog in the form in which it is searched."""

from collections.abc import Sequence

from haulsight.freight.companies import LogoClass
from haulsight.vision.logos.gallery import Gallery
from haulsight.vision.text.names import NameMatcher


class Index:
    """Never changed once made, so threads share it and a new catalog is a new index."""

    def __init__(self, classes: Sequence[LogoClass], gallery: Gallery) -> None:
        self.classes = {logo_class.name: logo_class for logo_class in classes}
        self.names = NameMatcher(classes)
        self.gallery = gallery
