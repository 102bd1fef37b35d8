import pytest

from drivers.camera import open_camera
from drivers.live.lesson import DeckLesson, DeckProgress
from drivers.readers.barcode.table import CARD_NAMES, CodeTable, CodeTableError
from drivers.simulated.video import dealing_frames, write_video
from tests.support.films import READER, TABLE, Film, shuffled, watch_to_the_end

OTHER = CodeTable(dict(zip(shuffled(5), TABLE.modules.values(), strict=True)))


def test_another_table_is_learnt_from_a_video(tmp_path):
    video = write_video(tmp_path / "sorted.avi", dealing_frames(CARD_NAMES, OTHER))
    lesson = DeckLesson(open_camera(str(video)), READER)
    assert watch_to_the_end(lesson) == [DeckProgress(learnt) for learnt in range(1, 53)]
    assert (lesson.table(), lesson.progress.wanted) == (OTHER, None)


def test_a_repeated_code_and_a_card_without_one_are_not_learnt():
    lesson = DeckLesson(Film(dealing_frames(["SA", "SK", "SA", "SQ"], OTHER, unreadable={"SQ"})), READER)
    *_, repeated, blank = watch_to_the_end(lesson)
    assert "reads the same as SA. Show SQ" in repeated.problem
    assert "No bar code" in blank.problem
    with pytest.raises(CodeTableError, match="only 2 of the 52"):
        lesson.table()


def test_a_card_shown_out_of_turn_can_be_undone_and_shown_in_its_place():
    lesson = DeckLesson(Film(dealing_frames(["SK", "SA", "SK"], OTHER)), READER)
    assert lesson.undo() == DeckProgress(0)
    assert lesson.watch(60) == DeckProgress(1)
    assert lesson.undo().wanted == "SA"
    assert watch_to_the_end(lesson) == [DeckProgress(1), DeckProgress(2)]
