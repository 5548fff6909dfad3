"""Reading a slider as the lesson's reader does."""

import re

import course_lib as cl


def caption(name, **values):
    explorer = getattr(cl.explore, name)()
    for key, value in values.items():
        explorer.controls[key].value = value
    return explorer.picture().caption


def numbers(text):
    return [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]
