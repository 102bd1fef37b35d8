"""A dealing and scoring station for duplicate bridge.

The names here are the package's whole public surface, and later releases keep them working. Every
module beneath it is internal. For scoring and verification, use the command line or ``/api/v1``.

>>> Contract.parse("4SX").ns_score(Seat.EAST, 9, Vulnerability.ALL)
200
"""

from station.bridge import Card, Contract, Deal, Seat, Vulnerability
from station.errors import InputError, StationError

__all__ = ["Card", "Contract", "Deal", "InputError", "Seat", "StationError", "Vulnerability"]
