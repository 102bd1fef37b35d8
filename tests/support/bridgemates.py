"""A session on the stand-in's Bridgemates, over a real socket. The test says when the link looks."""

import itertools
import random

from drivers.bridgemate.connector import Connector
from drivers.bridgemate.simulator import TableBoard
from station.bridge import describe, parse_outcome
from station.demo.bridgemates import due_now, key_in, play_a_board
from station.store.bridgemate_facts import BridgematesSet
from station.store.journal import By
from station.workflows.bridgemates.link import BridgemateLink


class Bridgemates:
    def __init__(self, hall, stand_in):
        self.hall, self.stand_in, self.software = hall, stand_in, stand_in.software
        self.restart_station()

    def restart_station(self):
        minutes = itertools.count(step=60)
        self.link = BridgemateLink(self.hall.club, lambda: Connector(self.stand_in.address), minutes.__next__)

    def start(self, by=None, agreed=None, **chosen):
        self.link.start(by or By(), self.hall.id, BridgematesSet(**chosen), agreed)
        return self

    def look(self):
        self.link.look()
        assert not self.software.invalid
        return self.link.state

    def key(self, table, round, board, text, section="A", **more):
        outcome = parse_outcome(text, self.hall.now.markings_of(board).vulnerability)
        key_in(self.software, TableBoard(section, table, round, board), outcome, **more)

    def erase(self, table, round, board):
        self.software.erase(TableBoard("A", table, round, board))

    def held(self, table, round, board):
        return self.software.results.get(TableBoard("A", table, round, board))

    def play(self, until_round=99):
        """Play whatever the Bridgemates ask for, and read it."""
        luck = random.Random(1)
        while (due := due_now(self.software)) and due[0].round <= until_round:
            play_a_board(self.software, luck)
        return self.look()

    @property
    def lines(self):
        return [
            (x.board, x.ns.number, x.ew.number, describe(x.outcome)) for x in self.hall.now.lines.values()
        ]
