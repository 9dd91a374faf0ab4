# SPDX-License-Identifier: BSD-3-Clause
"""Reads a filter's panel from the compiled plugin's XML."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_FOLDER = Path(__file__).parent
_SPLICED = {
    "@EXECUTION_PROPERTIES@": "Execution",
    "@DOMAIN_PROPERTIES@": "ParticleDomain",
    "@SURFACE_INPUT@": "SurfaceInput",
}
_NUMBERS = {"IntVectorProperty": int, "DoubleVectorProperty": float}

# The compiled plugin's own classes, and those of ParaView's that they refine.
_STOCK = {
    "HalvixFilterProxy": "SourceProxy",
    "HalvixScalarsDomain": "ArrayListDomain",
    "HalvixIsovalueDomain": "ArrayRangeDomain",
    "HalvixBoxDomain": "BoundsDomain",
}


@dataclass(frozen=True)
class Property:
    element: Element

    @property
    def name(self) -> str:
        return self.element.attrib["name"]

    @property
    def command(self) -> str:
        return self.element.attrib["command"]

    @property
    def is_array_choice(self) -> bool:
        return self.command == "SetInputArrayToProcess"

    @property
    def is_box(self) -> bool:
        return self.element.find("BoundsDomain") is not None

    def is_unset_box(self, value: Any) -> bool:
        """Whether it is what ParaView fills in for an input that was not yet updated."""
        return self.is_box and value == value[:2] * 3 and value[0] >= value[1]

    @property
    def array_index(self) -> int:
        return int(self.element.get("default_values", "0").split()[0])

    @property
    def default(self) -> Any:
        if self.element.get("repeat_command"):
            return []
        if (kind := _NUMBERS.get(self.element.tag)) is None:
            return None
        values = tuple(map(kind, self.element.attrib["default_values"].split()))
        return values if len(values) > 1 else values[0]

    @property
    def commands(self) -> dict[str, Callable[..., Any]]:
        """For each method that ParaView calls: the new value, from the old and the arguments."""
        named = self.element.attrib
        if "set_number_command" in named:
            return {
                named["set_number_command"]: lambda old, count: (old + [0.0] * count)[:count],
                self.command: lambda old, at, value: [*old[:at], value, *old[at + 1 :]],
            }
        if "clean_command" in named:
            return {
                named["clean_command"]: lambda _: [],
                self.command: lambda old, new: [*old, new],
            }
        if self.is_array_choice:
            return {}
        return {self.command: lambda _, *values: values if len(values) > 1 else values[0]}

    def in_words(self, value: Any) -> Any:
        """The text of an enumeration's value, or else the value."""
        entries = {int(e.attrib["value"]): e.get("text") for e in self.element.iter("Entry")}
        return entries.get(value, value) if entries else value

    @property
    def conditions(self) -> dict[str, list[int]]:
        """The panel shows this property while any of these properties has one of these values."""
        return {
            hint.attrib["property"]: [int(word) for word in words.split()]
            for hint in self.element.iter("PropertyWidgetDecorator")
            if (words := hint.get("value") or hint.get("values"))
        }


class Panel:
    def __init__(self, name: str) -> None:
        text = (_FOLDER / f"{name}.xml").read_text("utf-8")
        for placeholder, part in _SPLICED.items():
            text = text.replace(placeholder, (_FOLDER / f"{part}.xml").read_text("utf-8"))
        self._root = ElementTree.fromstring(text)
        for element in self._root.iter():
            element.tag = _STOCK.get(element.tag, element.tag)
        self._proxy = next(self._root.iter("SourceProxy"))
        self.properties = [
            Property(element)
            for element in self._proxy
            if element.get("command") and element.tag != "InputProperty"
        ]

    def xml_for(self, python_class: str) -> str:
        self._proxy.attrib.update({"class": python_class, "si_class": "vtkSIPythonSourceProxy"})
        self._proxy.attrib.pop("post_creation", None)
        for domain in self._proxy.iter("ArrayListDomain"):
            domain.set("data_type", "VTK_DATA_ARRAY")
        for one in self.properties:
            if one.element.find("ArrayListDomain[@none_string]") is not None:
                # ParaView's own domain would choose the active scalars for an optional array.
                one.element.set("default_values", f"{one.array_index} 0 0 0 None")
                one.element.set("default_values_delimiter", " ")
                hints = one.element.find("Hints")
                SubElement(
                    SubElement(one.element, "Hints") if hints is None else hints, "NoDefault"
                )
        for menu in self._proxy.iter("ShowInMenu"):
            # Icons are Qt resources, which only a compiled plugin can have.
            menu.attrib.pop("icon", None)
        for hints in self._proxy.findall("Hints"):
            # Halvix Surface is no quicker than Surface here, so it is not chosen.
            hints[:] = [hint for hint in hints if hint.get("type") != "Halvix Surface"]
        return ElementTree.tostring(self._root, "unicode")
