import pytest

from station.print.checklist import checklist
from tests.support.print_samples import LONG_NAME, PAPERS, assert_well_set, pages


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("phones", [False, True])
def test_the_checklist_is_one_well_set_page(paper, phones):
    pdf = checklist(LONG_NAME * 4, paper, phones=phones)
    [text] = pages(pdf)
    assert ("Wi-Fi" in text, "memory stick" in text) == (phones, True)
    assert_well_set(pdf, paper)
