"""Passwords for outside services. Only the system's keyring holds them, so no file of ours can."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend


def system_keyring() -> "KeyringBackend":
    import keyring

    return keyring.get_keyring()


class Passwords:
    """One service's passwords, by account. A keyring that is absent, locked or broken holds none.

    Each system's keyring fails with errors of its own, such as those of D-Bus, so all are caught.
    """

    def __init__(self, service: str, open_keyring: Callable[[], "KeyringBackend"]) -> None:
        self._service, self._open_keyring = service, open_keyring
        self._held: dict[str, bool] = {}

    @cached_property
    def _keyring(self) -> "KeyringBackend":
        return self._open_keyring()

    def get(self, account: str) -> str:
        """Return the password, or ""."""
        password = ""
        with suppress(Exception):
            password = self._keyring.get_password(self._service, account) or ""
        self._held[account] = bool(password)
        return password

    def holds(self, account: str) -> bool:
        """Say whether a password is kept. The keyring is asked only once, since it may ask to be unlocked."""
        return self._held[account] if account in self._held else bool(self.get(account))

    def keep(self, account: str, password: str) -> bool:
        """Store a password, and return whether that worked."""
        with suppress(Exception):
            self._keyring.set_password(self._service, account, password)
        return self.get(account) == password

    def forget(self, account: str) -> bool:
        """Remove a password, and return whether it has gone."""
        with suppress(Exception):
            self._keyring.delete_password(self._service, account)
        return not self.get(account)
