"""What is attached, what works, and how to mend the rest.

Only the dealer and the Data Connector, as named or configured, are ever written to, and only with a greeting.
"""

import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from drivers import discovery
from drivers.dealer import Dealer
from drivers.discovery import Device
from drivers.errors import DriverError
from drivers.readers.barcode.table import CodeTable
from drivers.scanner import SerialScanner
from station import solver
from station.decks import load_deck
from station.errors import InputError, StationError
from station.folders import config_folder, data_folder
from station.settings import (
    SETTINGS_NAME,
    CameraSettings,
    PortSettings,
    Settings,
    default_settings,
    load_settings,
)
from station.workflows.services import udev

_LOW_DISK = 100 * 1024 * 1024
_CAMERA_SECONDS = 6


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    ok: bool
    detail: str
    mend: str = ""
    """What to do about it. Every check that is not `ok` has one."""


def examine(
    *,
    config: Path | None = None,
    data: Path | None = None,
    dealer_port: str = "",
    in_use: Collection[str] = (),
) -> list[Diagnosis]:
    """Check everything, which may take some seconds. A fault is a `Diagnosis`, and is never raised.

    `config` and `data` stand in for the user's folders, and `dealer_port` for the configured port. `in_use`
    names those of ``camera``, ``dealer``, ``scanner`` and ``bridgemates`` that the caller holds open.
    """
    config = config or config_folder()
    settings_check, settings = _settings(config)
    dealer = settings.dealer.model_copy(update={"port": dealer_port or settings.dealer.port})
    ports = discovery.serial_ports()
    checks = [settings_check, _data(data or data_folder()), _deck(settings.camera.deck, config)]
    if "camera" in in_use:
        checks.append(_in_use("Camera"))
    else:
        checks += [*_listed("Cameras", discovery.cameras()), _camera(settings.camera)]
    checks += _listed("Ports", ports)
    checks.append(_in_use("Dealer") if "dealer" in in_use else _dealer(dealer, load_deck()))
    checks.append(_in_use("Scanner") if "scanner" in in_use else _scanner(settings.scanner))
    checks.append(_in_use("Bridgemates") if "bridgemates" in in_use else _bridgemates(settings, config))
    if sys.platform == "linux":
        checks.append(check_udev(udev.RULES_FOLDER, needed=bool(dealer.port or settings.scanner.port)))
    return [*checks, _zbar(), _solver()]


def _in_use(subject: str) -> Diagnosis:
    return Diagnosis(subject, True, "in use by the station, and so not tried")


def _settings(config: Path) -> tuple[Diagnosis, Settings]:
    path = config / SETTINGS_NAME
    try:
        settings = load_settings(config)
    except InputError as error:
        mend = "Correct that file, or delete it. The other checks were made with the default settings."
        return Diagnosis("Settings", False, str(error), mend), default_settings()
    detail = str(path) if path.exists() else f"the defaults; your own would go in {path}"
    return Diagnosis("Settings", True, detail), settings


def _data(folder: Path) -> Diagnosis:
    try:
        # A folder that is not there yet will be made in the nearest one that is.
        nearest = next((path for path in (folder, *folder.absolute().parents) if path.exists()), folder)
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        mend = "Make it a folder that you may write to, or name another in STATION_DATA."
        return Diagnosis("Data folder", False, f"{folder}: {error.strerror}", mend)
    detail = f"{folder}, with {free / 1e9:.1f} GB free"
    return Diagnosis(
        "Data folder", free >= _LOW_DISK, detail, "" if free >= _LOW_DISK else "Make room on that disk."
    )


def _deck(name: str, config: Path) -> Diagnosis:
    try:
        load_deck(name, config)
    except InputError as error:
        return Diagnosis("Deck", False, str(error), "Teach the deck again, or change 'deck' under [camera].")
    return Diagnosis("Deck", True, name or "the Jannersten code")


def _listed(subject: str, devices: list[Device]) -> Iterator[Diagnosis]:
    if not devices:
        yield Diagnosis(subject, True, "none found")
    for device in devices:
        yield check_access(subject, device)


def check_access(subject: str, device: Device) -> Diagnosis:
    detail = ": ".join(filter(None, (device.name, device.description)))
    if device.allowed:
        return Diagnosis(subject, True, detail)
    mend = f"Run 'sudo usermod -aG {device.group} $USER', and log in again."
    if device.group in ("", "root", "wheel"):
        mend = f"Install the udev rules ({udev.INSTALL}), and plug the device in again."
    return Diagnosis(subject, False, f"{detail}: you are not allowed to use it", mend)


def _camera(settings: CameraSettings) -> Diagnosis:
    from drivers.camera import Frame, open_camera

    mend = "Plug a camera in, close other programs that use it, or change 'source' under [camera]."
    try:
        with closing(open_camera(settings.source, settings.width, settings.height)) as camera:
            frame = camera.next(_CAMERA_SECONDS)
    except DriverError as error:
        return Diagnosis("Camera", False, _cause(error), mend)
    if not isinstance(frame, Frame):
        return Diagnosis("Camera", False, f"{settings.source} gives no picture", mend)
    height, width = frame.image.shape[:2]
    return Diagnosis("Camera", True, f"{settings.source} gives pictures of {width} x {height}")


def _dealer(settings: PortSettings, table: CodeTable) -> Diagnosis:
    if not settings.port:
        return Diagnosis(
            "Dealer", True, "none is configured; to try a port, run 'station doctor --dealer PORT'"
        )
    if not (access := check_access("Dealer", discovery.device_at(settings.port))).ok:
        return access
    try:
        with Dealer(settings.port, table, settings.baud) as dealer:
            machine = dealer.identify()
    except DriverError as error:
        mend = "Check its cable, its power, that no other program has it, and 'port' under [dealer]."
        return Diagnosis("Dealer", False, str(error), mend)
    return Diagnosis(
        "Dealer", True, f"{settings.port}: {machine.model} {machine.serial}, protocol {machine.version}"
    )


def _scanner(settings: PortSettings) -> Diagnosis:
    if not settings.port:
        return Diagnosis("Scanner", True, "none is configured; one that acts as a keyboard needs no setting")
    if not (access := check_access("Scanner", discovery.device_at(settings.port))).ok:
        return access
    try:
        SerialScanner(settings.port, settings.baud).close()
    except DriverError as error:
        return Diagnosis("Scanner", False, _cause(error), "Check its cable, and 'port' under [scanner].")
    return Diagnosis("Scanner", True, f"{settings.port} opens")


def _bridgemates(settings: Settings, config: Path) -> Diagnosis:
    from station.workflows.bridgemates.address import ConnectorAddress

    if not settings.bridgemates.address:
        return Diagnosis("Bridgemates", True, "none are configured; start them from a session's own page")
    try:
        with closing(ConnectorAddress.with_keyring(config).connector()) as connector:
            connector.greet()
            software = (
                "closed, and opens when they are started" if connector.running_event() is None else "open"
            )
    except (DriverError, StationError) as error:
        mend = (
            "Open Bridgemate Control Software 5, close any other scoring program or station, "
            "and check Connection on a session's Bridgemates page."
        )
        return Diagnosis("Bridgemates", False, str(error), mend)
    return Diagnosis("Bridgemates", True, f"the Data Connector answers; Control Software is {software}")


def _cause(error: DriverError) -> str:
    """Return a driver's message without its advice to run the doctor."""
    return str(error).split(", or run 'station doctor'")[0]


def check_udev(folder: Path, *, needed: bool) -> Diagnosis:
    installed = udev.installed_rules(folder)
    if installed == udev.rules():
        return Diagnosis("udev rules", True, str(folder / udev.RULES_NAME))
    detail = "not installed" if installed is None else "not the ones that this version ships"
    if not needed:
        return Diagnosis("udev rules", True, f"{detail}; only a dealer or a serial scanner needs them")
    return Diagnosis("udev rules", False, detail, f"Run '{udev.INSTALL}', and plug the device in again.")


def _zbar() -> Diagnosis:
    from drivers.labels import zbar_problem

    if (problem := zbar_problem()) is None:
        return Diagnosis("libzbar", True, "the camera can read labels")
    detail, _, mend = problem.partition(": ")
    return Diagnosis("libzbar", False, detail, f"{mend[:1].upper()}{mend[1:]}.")


def _solver() -> Diagnosis:
    if solver.available():
        return Diagnosis("Solver", True, "double-dummy tricks and par can be worked out")
    mend = "Start it with scripts/run.py while online, or install its 'solver' extra on Python 3.11 to 3.13."
    return Diagnosis("Solver", False, "double-dummy tricks and par cannot be worked out", mend)
