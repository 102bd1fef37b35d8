"""The tables' phones as scanners: hand records for boards that are shuffled there, and checks on request."""
