"""The failures a user can act on. Each interface maps them to its own form in one place."""


class HaulsightError(Exception):
    """Carries a message that names the thing at fault and the cause."""


class BadInputError(HaulsightError):
    """A file or value cannot be used as it is."""


class TooLargeError(BadInputError):
    """An input is past one of the stated limits."""


class UnavailableError(HaulsightError):
    """A model or server is out of reach. The same call may work later."""


class NotFoundError(HaulsightError):
    """Nothing has that id or name."""


class ConflictError(HaulsightError):
    """The request contradicts what is already stored."""


class QueueFullError(HaulsightError):
    """Too many jobs are waiting. The upload was not stored."""
