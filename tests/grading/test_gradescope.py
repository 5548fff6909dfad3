"""The autograder zip. gradescope_install.py runs it."""

import zipfile

from tests.grading.samples import HOMEWORK, RIGHT, course


def test_the_zip_holds_no_solution_and_keeps_its_cases_when_written_again(autograder_zip):
    with zipfile.ZipFile(autograder_zip) as before:
        assert before.getinfo("run_autograder").external_attr >> 16 & 0o111
        texts = b"".join(before.read(n) for n in before.namelist() if "/data/" not in n)
        hidden = before.read("hidden.json")
    assert RIGHT["inertia"].splitlines()[-2].strip().encode() not in texts
    course("gradescope", HOMEWORK, "--out", autograder_zip)
    with zipfile.ZipFile(autograder_zip) as after:
        assert after.read("hidden.json") == hidden
