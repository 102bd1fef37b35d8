"""A stand-in for Bridgemate Control Software and its Data Connector, written from the maker's guide."""

from drivers.bridgemate.simulator.control_software import ControlSoftware, TableBoard
from drivers.bridgemate.simulator.server import UNRELIABLE, ConnectorStandIn, LinkFaults

__all__ = ["UNRELIABLE", "ConnectorStandIn", "ControlSoftware", "LinkFaults", "TableBoard"]
