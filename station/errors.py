"""What the station raises. Every message is one line, written for the person at the keyboard."""


class StationError(Exception):
    """Something that the user can mend. The message names the place and the cause."""


class InputError(StationError, ValueError):
    """A file, a typed entry or an argument cannot be used."""


class NotFoundError(InputError):
    """A session, box, line or the like was named that does not exist."""


class ConflictError(StationError):
    """A request is well formed, but the state of things does not allow it."""


class TooManyTriesError(StationError):
    """A caller has to wait before trying again."""


class StorageError(StationError):
    """The data folder or the database cannot be used."""
