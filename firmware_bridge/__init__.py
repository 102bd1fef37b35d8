"""The dealing machine's open protocol (docs/dealer-protocol.md): both its ends, and a simulator."""
