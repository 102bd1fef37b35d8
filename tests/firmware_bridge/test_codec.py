import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge import codec
from firmware_bridge.codec import CardMoved, Cause, Decoder, Delivery, Identity, MachinePhase
from firmware_bridge.pico.framing import MAX_FRAME, Deframer, frame
from tests.support.firmware_rig import HANDS, Rig

CARD = frame(0, ["CARD", "3", "17", "E1549"])
MOVED = (0, CardMoved(3, 17, Delivery("E", "1549")))

ANY_WORD = st.text(
    st.characters(min_codepoint=33, max_codepoint=126, exclude_characters="$*"), min_size=1, max_size=9
)
VERBS = "DEALER STATE CARD LOG NO HELLO STATUS DEAL READ RESUME ABORT REPORT"
KNOWN = "0 1 2 52 - job deal read running halted done jam loaded empty N NESW NSA"
LIKELY_WORDS = st.tuples(
    st.sampled_from(VERBS.split()), st.lists(st.sampled_from(KNOWN.split()) | ANY_WORD, max_size=12)
).map(lambda drawn: [drawn[0], *drawn[1]])


@pytest.mark.parametrize("cut", range(len(CARD)))
def test_a_frame_survives_being_split_anywhere(cut):
    decoder = Decoder()
    assert decoder.feed(CARD[:cut]) + decoder.feed(CARD[cut:]) == [MOVED]


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_other_line_ends_are_accepted(end):
    assert Decoder().feed((CARD[:-1] + end) * 2) == [MOVED, MOVED]


def test_no_changed_lost_or_repeated_byte_gives_another_message_or_harms_the_next():
    for at in range(len(CARD)):
        for replacement in [b"", CARD[at : at + 1] * 2, *(bytes([byte]) for byte in range(256))]:
            assert Decoder().feed(CARD[:at] + replacement + CARD[at + 1 :] + CARD) in ([MOVED], [MOVED] * 2)


@given(st.binary(max_size=2000))
def test_the_frame_after_any_noise_is_read(noise):
    assert Decoder().feed(noise + CARD)[-1] == MOVED


@given(st.integers(0, 9999), st.lists(ANY_WORD, min_size=1, max_size=40))
def test_words_come_back_as_they_were_framed(sequence, words):
    assert Deframer().feed(frame(sequence, words)) == [(sequence, words)]


@given(st.lists(LIKELY_WORDS, max_size=10))
def test_sound_frames_of_nonsense_do_not_upset_the_host(frames):
    assert Decoder().feed(b"".join(frame(1, words) for words in frames) + CARD)[-1] == MOVED


@given(st.lists(LIKELY_WORDS, max_size=10), st.binary(max_size=100))
def test_the_firmware_answers_each_sound_frame_of_nonsense_once_and_feeds_nothing(frames, noise):
    rig = Rig()
    for sequence, words in enumerate(frames, start=1):
        replies = Decoder().feed(rig.firmware.receive(noise + frame(sequence, words)))
        assert [number for number, _ in replies] == [sequence]
        rig.settle()
    assert rig.mechanics.fed == 0


def test_an_endless_line_is_not_kept():
    decoder, chunk = Decoder(), b"x" * 10_000
    decoder.feed(b"$")
    tracemalloc.start()
    for _ in range(10):
        decoder.feed(chunk)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(chunk)
    assert decoder.feed(CARD) == [MOVED]


@pytest.mark.parametrize("words", [[], [""], ["a b"], ["a*"], ["$"], ["é"], ["a\n"], ["x" * MAX_FRAME]])
def test_what_could_not_be_read_back_is_not_framed(words):
    with pytest.raises(ValueError, match="cannot be framed"):
        frame(1, words)


def test_a_later_machine_may_add_words_verbs_and_causes():
    line = "STATE 1 j deal halted lid 1 0 - loaded - 21C"
    [(_, state)] = Decoder().feed(frame(0, ["BEEP"]) + frame(0, line.split()))
    assert (state.phase, state.cause) == (MachinePhase.HALTED, Cause.OTHER)
    assert Decoder().feed(frame(1, ["DEALER", "2"])) == [(1, Identity(2))]


def test_a_logged_message_shows_no_card():
    assert "SA" not in repr(codec.deal(1, "j", HANDS))
    assert "1549" not in repr(MOVED)
