import json
from dataclasses import fields
from enum import StrEnum

import pytest

from station.errors import InputError
from station.scoring import OPTION_WORDING, PRESET_LABELS, PRESETS, Scale, ScoringOptions


@pytest.mark.parametrize("name", PRESET_LABELS)
def test_options_survive_json(name):
    assert ScoringOptions.from_dict(json.loads(json.dumps(PRESETS[name].as_dict()))) == PRESETS[name]


def test_a_forms_text_is_read_and_what_it_leaves_out_keeps_its_default():
    read = ScoringOptions.from_dict({"scale": " One", "butler_drop": "2", "session_average": "off"})
    assert read == ScoringOptions(scale=Scale.ONE, butler_drop=2, session_average=False)
    assert read.scale is Scale.ONE


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"scael": "one"}, "no scoring option 'scael'"),
        ({"scale": "three"}, "scale is one of two, one, not 'three'"),
        ({"butler_drop": -1}, "butler_drop is 0 to 99"),
        ({"butler_drop": True}, "butler_drop is 0 to 99"),
        ({"one_ranking": None}, "one_ranking is true or false"),
    ],
)
def test_a_wrong_option_is_named(values, message):
    with pytest.raises(InputError, match=message):
        ScoringOptions.from_dict(values)


def test_every_option_and_choice_has_its_wording():
    for_pairs = [field for field in fields(ScoringOptions) if field.name != "matches"]
    assert list(OPTION_WORDING) == [field.name for field in for_pairs]
    assert list(PRESET_LABELS) == list(PRESETS)
    for field in for_pairs:
        choices = list(type(field.default)) if isinstance(field.default, StrEnum) else []
        assert list(OPTION_WORDING[field.name].choices) == choices
