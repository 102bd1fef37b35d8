"""Showing a change's effect and asking, before the change is made."""

import hashlib

from station.errors import ConflictError


class AgreementNeededError(ConflictError):
    """The message says what a change would do. The same request succeeds once it carries `token`."""

    @property
    def token(self) -> str:
        return hashlib.sha256(str(self).encode()).hexdigest()[:16]


def require_agreement(effect: str, agreed: str | None) -> None:
    """Raise `AgreementNeededError` unless `agreed` is the token for this very effect.

    Call it inside the action, so that an effect which has changed since it was shown is shown again.
    None stands for a caller that is not asked, such as a script.
    """
    question = AgreementNeededError(effect)
    if agreed not in (None, question.token):
        raise question
