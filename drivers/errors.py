"""What drivers raise. Every message is one line that says what to do."""


class DriverError(Exception):
    """A device or its input cannot be used."""


class PictureError(DriverError, ValueError):
    """The bytes are not a picture that can be read."""


class DeviceError(DriverError):
    """A device is absent, busy, unplugged or not answering."""
