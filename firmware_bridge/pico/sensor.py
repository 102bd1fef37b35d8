"""From one line of pixels across a code to its mark."""

_MIN_CONTRAST = 8000  # Of the ADC's 65535.
_MIN_WIDTH = 39  # Three pixels a module.
_DOUBT = 0.15  # A module this near the threshold, as a share of the contrast, is not guessed at.

# The code is 137 units wide: its end bars are 8 units and each module between them is 11.
_CENTRES = [4 / 137] + [(13.5 + 11 * module) / 137 for module in range(11)] + [133 / 137]


def mark_of(pixels: list[int]) -> str | None:
    """Read 13 modules as four hexadecimal digits, or None unless one clear code shows on white."""
    contrast = max(pixels) - min(pixels)
    threshold = min(pixels) + contrast / 2
    ink = [at for at, light in enumerate(pixels) if light < threshold]
    if contrast < _MIN_CONTRAST or ink[0] == 0 or ink[-1] == len(pixels) - 1:
        return None
    width = ink[-1] + 1 - ink[0]
    samples = [pixels[ink[0] + int(centre * width)] for centre in _CENTRES]
    if width < _MIN_WIDTH or any(abs(light - threshold) < _DOUBT * contrast for light in samples):
        return None
    modules = "".join(["1" if light < threshold else "0" for light in samples])
    return f"{int(modules, 2):04X}" if modules[:2] == "10" and modules[-2:] == "01" else None
