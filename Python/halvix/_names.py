# SPDX-License-Identifier: BSD-3-Clause
"""Maps the names of ParaView's properties, which all messages use, to the functions' keywords."""

import re
from collections.abc import Container

# The properties whose keyword is not simply their name in snake case.
_ALIASES = {
    "ComputeQCriterion": "q_criterion",
    "ContourBy": "array",
    "ContourValues": "level",
    "Dimensions": "shape",
    "Field": "array",
    "Isosurfaces": "level",
    "LabelArray": "array",
    "Lambda": "lambda_",
    "Material": "array",
    "Neighbors": "k",
    "OutputPointsPrecision": "precision",
    "QCriterionArrayName": "q_criterion_array_name",
    "ScalarArray": "array",
    "SelectInputScalars": "array",
}

# Advice that is about ParaView's switches and filters, and what it is in a call.
_PHRASES = [
    (r"Turn Use\w+ on, and set", "Set"),
    (r"turn Use\w+ on, and set", "set"),
    (r"turn UseBox on, and give", "give"),
    (r"turn Use(\w+) off", r"leave \1 out"),
    (r"turn AllArrays off and list no array", "give no Arrays"),
    (r"turn (KeepLabels|Layers|StitchBorders) off", r"set \1 to False"),
    (r"use Halvix Contour", "use halvix.contour"),
    (r"add another Halvix Fill Holes, and set its", "call this again, and set"),
    (r"Halvix Fill Holes", "halvix.fill_holes"),
    (r"Halvix Point Smoother", "halvix.smooth_points"),
    (r"Halvix Denoise", "halvix.denoise"),
    (r"Halvix Outliers", "halvix.remove_outliers"),
    (r"Halvix Surface Parts", "halvix.surface_parts"),
    (r"turn (\w+) on", r"set \1 to True"),
    (r"Put ([\w ]+) before this filter", r'First apply what ParaView calls "\1"'),
    (r"put ([\w ]+) before this filter", r'first apply what ParaView calls "\1"'),
    (r" with (Threshold|Calculator|Transform)\b", ""),
]


def keyword_of(name: str, keywords: Container[str]) -> str | None:
    """The one of a function's keywords that stands for the property, if any does."""
    words = re.sub(r"^(Compute|Generate)", "", name).replace("Maximum", "Max")
    words = words.replace("Minimum", "Min")
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", words).lower()
    return next((word for word in (snake, _ALIASES.get(name, "")) if word in keywords), None)


def in_python_terms(message: str, keywords: Container[str]) -> str:
    for phrase, replacement in _PHRASES:
        message = re.sub(phrase, replacement, message)
    # What stands in quotes is a name of the user's.
    return re.sub(
        r'"[^"]*"|\b[A-Z][a-z]\w*',
        lambda found: keyword_of(found[0], keywords) or found[0],
        message,
    )


def in_array_axes(message: str, axes: int) -> str:
    """Kernels call an array's last axis X, and list a sample's indices from that axis on."""
    message = re.sub(
        r"sample \((\d+), (\d+), (\d+)\)",
        lambda found: f"sample [{', '.join(found.groups()[axes - 1 :: -1])}]",
        message,
    )
    return re.sub(r"\b[XYZ]\b", lambda found: f"axis {axes - 1 - 'XYZ'.index(found[0])}", message)
