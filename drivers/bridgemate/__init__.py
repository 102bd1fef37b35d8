"""The link to Bridgemates: the Data Connector of Bridgemate Control Software 5, and a stand-in for it."""
