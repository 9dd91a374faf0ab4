# SPDX-License-Identifier: BSD-3-Clause
"""A release's filters keep their properties in ParaView, and its state file opens whole."""

import runpy
from typing import Any
from xml.etree import ElementTree

from paraview import simple
from records import Case, describe_proxy, elements_of, load, run

FILTERS = sorted({keys[0] for keys in load("paraview")})


def filter_of(name: str) -> Any:
    source = simple.FindSource(name)
    source.UpdatePipeline()
    return source.GetClientSideObject()


class ParaView(Case):
    def setUp(self) -> None:
        super().setUp()
        simple.ResetSession()

    def assert_recorded_outputs(self) -> None:
        outputs = [(name, filter_of(name).GetOutputDataObject(0)) for name in FILTERS]
        self.assert_outputs("paraview_outputs", outputs)

    def assert_cells_follow(self, wide: int) -> None:
        cells = filter_of("HalvixContour").GetOutputDataObject(0).GetPolys()
        self.assertEqual(cells.IsStorage64Bit(), bool(wide))

    def test_the_filters_keep_their_properties_and_defaults(self) -> None:
        runpy.run_path("use_paraview.py")
        proxies = {name: describe_proxy(simple.FindSource(name)) for name in FILTERS}
        self.assert_as_recorded("paraview", proxies)

    def test_new_filters_give_the_recorded_outputs(self) -> None:
        runpy.run_path("use_paraview.py")
        self.assert_recorded_outputs()
        self.assert_cells_follow(*load("paraview")["HalvixContour", "WideConnectivity", "default"])

    def test_the_state_gives_the_recorded_outputs(self) -> None:
        simple.LoadState("defaults.pvsm")
        self.assert_recorded_outputs()
        self.assert_cells_follow(simple.FindSource("HalvixContour").WideConnectivity)

    def test_the_state_keeps_its_sources_links_and_values(self) -> None:
        simple.LoadState("defaults.pvsm")
        state = ElementTree.parse("defaults.pvsm")
        items = state.findall("*/ProxyCollection[@name='sources']/Item")
        loaded = {item.attrib["id"]: simple.FindSource(item.attrib["name"]) for item in items}
        self.assertEqual(len(simple.GetSources()), len(loaded))
        for name in FILTERS:
            (saved,) = state.findall(f"*/Proxy[@type='{name}']")
            proxy = loaded[saved.attrib["id"]].SMProxy
            self.assertEqual(proxy.GetXMLName(), name)
            (link,) = saved.findall("Property[@name='Input']/Proxy")
            self.assertIs(
                proxy.GetProperty("Input").GetProxy(0), loaded[link.attrib["value"]].SMProxy
            )
            for setting in saved.findall("Property"):
                with self.subTest(filter=name, setting=setting.attrib["name"]):
                    self.assert_holds(proxy.GetProperty(setting.attrib["name"]), setting)

    def assert_holds(self, setting: Any, saved: ElementTree.Element) -> None:
        self.assertIsNotNone(setting)
        if setting.IsA("vtkSMVectorProperty"):
            kind = str if setting.IsA("vtkSMStringVectorProperty") else float
            values = [kind(element.attrib["value"]) for element in saved.findall("Element")]
            self.assertEqual(elements_of(setting), values)


run(ParaView)
