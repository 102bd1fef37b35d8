"""The dealing machine, with every recovery that it needs. See `Dealer`."""

from drivers.dealer.machine import Dealer
from drivers.dealer.operator import Need, Operator, Request
from drivers.dealer.outcomes import Dealt, Failed, ReadBack, Stopped, Unknown
from firmware_bridge.codec import Identity
from firmware_bridge.link import Timing

__all__ = [
    "Dealer",
    "Dealt",
    "Failed",
    "Identity",
    "Need",
    "Operator",
    "ReadBack",
    "Request",
    "Stopped",
    "Timing",
    "Unknown",
]
