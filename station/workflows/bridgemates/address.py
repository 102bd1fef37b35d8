"""Where the club's Data Connector is, and the licence key that it may ask for."""

import re
from pathlib import Path

from drivers.bridgemate.connector import DEFAULT_PORT, LOCAL_HTTP, Connector
from drivers.bridgemate.pipe import LOCAL_PIPE
from station.errors import ConflictError, InputError
from station.passwords import Passwords, system_keyring
from station.settings import load_settings, save_settings

_WEB_ADDRESS = re.compile(
    r"(https?://)?([a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?", re.IGNORECASE
)


def read_address(typed: str) -> str:
    """Return the setting for a computer's name or address, or for a pipe's path. Raises `InputError`."""
    typed = typed.strip()
    if typed.lower() in (LOCAL_PIPE, LOCAL_HTTP):
        return typed.lower()
    if typed.startswith(("/", "\\\\.\\pipe\\")):
        return typed
    if not (found := _WEB_ADDRESS.fullmatch(typed)) or not 0 < int(found[3] or DEFAULT_PORT) < 2**16:
        raise InputError("Type the address of the computer that runs Control Software, such as 192.168.1.50.")
    return f"{(found[1] or 'http://').lower()}{found[2]}:{found[3] or DEFAULT_PORT}"


class ConnectorAddress:
    """The Data Connector that the settings name. Without a keyring, its key lasts until the station stops."""

    def __init__(self, config: Path | None, passwords: Passwords | None = None) -> None:
        self._config, self._passwords = config, passwords
        self._keys: dict[str, str] = {}

    @staticmethod
    def with_keyring(config: Path | None) -> "ConnectorAddress":
        return ConnectorAddress(
            config, Passwords("bridge-station: Bridgemate Data Connector", system_keyring)
        )

    def save(self, address: str, club_id: str, key: str) -> None:
        """An empty key leaves the one that is kept."""
        save_settings({"bridgemates": {"address": read_address(address), "club_id": club_id}}, self._config)
        if key:
            self._keys[club_id] = key
            if self._passwords:
                self._passwords.keep(club_id, key)

    def connector(self) -> Connector:
        """Return a connector, which has yet to open anything. Raises `ConflictError` or `InputError`."""
        chosen = load_settings(self._config).bridgemates
        if not chosen.address:
            raise ConflictError("Say where Bridgemate Control Software runs.")
        if chosen.club_id and chosen.club_id not in self._keys and self._passwords:
            self._keys[chosen.club_id] = self._passwords.get(chosen.club_id)
        return Connector(read_address(chosen.address), chosen.club_id, self._keys.get(chosen.club_id, ""))
