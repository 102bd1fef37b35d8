"""The reference firmware on simulated mechanics, behind a port that a host can open. See `Simulator`."""

from firmware_bridge.simulator.faults import FAULTY, Faults
from firmware_bridge.simulator.mechanics import Board
from firmware_bridge.simulator.simulator import Simulator

__all__ = ["FAULTY", "Board", "Faults", "Simulator"]
