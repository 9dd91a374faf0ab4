# SPDX-License-Identifier: BSD-3-Clause
"""Halvix Surface draws and selects what Surface does: alone, on ranks, and on a server.

An argument is the port of a local pvserver.
"""

import sys
import unittest

import numpy as np
from drawing import (
    BACKGROUND,
    SIZE,
    bytes_sent_by,
    calculated,
    contour_of,
    mapper_of,
    new_view,
    picture_of,
    said_by,
    show,
)
from paraview import servermanager, simple
from support import BACKEND, PARAVIEW, RANKS, run
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkCollection

IS_REMOTE = len(sys.argv) > 1
IS_ALONE = RANKS == 1 and not IS_REMOTE
OWN_WAY = "GPU|Upload"
# Ranks cut a translucent surface into boxes, which leaves some quadrilaterals.
TRANSLUCENT_WAY = OWN_WAY if RANKS == 1 else f"{OWN_WAY}|VTK: Not all cells"

WITH_STALE_NUMBERS = """
import numpy as np
output.CellData.append(np.zeros(output.GetNumberOfCells(), np.int64), "vtkOriginalCellIds")
output.PointData.append(np.zeros(output.GetNumberOfPoints(), np.int64), "vtkOriginalPointIds")
"""
EVERY_THIRD_IS_A_GHOST = """
import numpy as np
output.ShallowCopy(inputs[0].VTKObject)
output.CellData.append((np.arange(output.GetNumberOfCells()) % 3 == 0).astype("u1"), "vtkGhostType")
"""

only_alone = unittest.skipUnless(IS_ALONE, "Ranks and servers add nothing to it.")


class Drawing(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if IS_REMOTE:
            simple.Connect("127.0.0.1", int(sys.argv[1]))
        cls.view = new_view()

    @classmethod
    def tearDownClass(cls):
        if IS_REMOTE:
            simple.Disconnect()

    def setUp(self):
        self.volume = simple.Wavelet()

    def tearDown(self):
        for source in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
            simple.Delete(source[1])

    def assert_like_surface(self, display, way=OWN_WAY, view=None):
        """Returns the picture. A server sends the surface to the client, and then draws it."""
        view = view or self.view
        for threshold in (1000, 0) if IS_REMOTE else (1000,):
            view.RemoteRenderThreshold = threshold
            picture = picture_of(view)
            if threshold:
                self.assertRegex(said_by(mapper_of(display), "Report"), f"^({way})")
            display.Representation = "Surface"
            expected = picture_of(view)
            display.Representation = "Halvix Surface"
            self.assertGreater((expected != BACKGROUND).any(axis=1).mean(), 0.02)
            # Blocks share one shift of their points, which may round an edge to another pixel.
            self.assertLess((np.abs(picture - expected).max(axis=1) > 1).mean(), 0.0005)
        return picture

    def assert_each_like_surface(self, display, steps):
        """A step is an object, its new properties, and perhaps the way that is then expected."""
        last = self.assert_like_surface(display)
        for target, properties, *way in steps:
            with self.subTest(properties):
                for name, value in properties.items():
                    setattr(target, name, value)
                picture = self.assert_like_surface(display, *way)
                self.assertTrue((picture != last).any(), "The step changed nothing.")
                last = picture

    def blocks(self, **kind):
        second = simple.Wavelet(WholeExtent=[13, 27, -10, 10, -10, 10], Center=[20, 0, 0])
        inputs = [self.volume, second]
        group = simple.GroupDatasets(Input=inputs, BlockNames=["first", "second"], **kind)
        return contour_of(group, 160, 200)

    def test_it_is_chosen_for_a_contour_and_for_nothing_else(self):
        self.assertEqual(
            simple.Show(contour_of(self.volume, 150), self.view).Representation, "Halvix Surface"
        )
        self.assertEqual(simple.Show(simple.Sphere(), self.view).Representation, "Surface")

    def test_a_surface_that_changes(self):
        contour = contour_of(self.volume, 220)
        display = show(contour, self.view)
        simple.ColorBy(display, ("POINTS", "RTData"))
        simple.GetColorTransferFunction("RTData").RescaleTransferFunction(100, 250)
        steps = [
            (contour, {"Isosurfaces": [120, 170]}),
            (contour, {"Isosurfaces": [121, 170], "WideConnectivity": 0}),
            (contour, {"Isosurfaces": [200], "OutputPointsPrecision": "Double"}),
            (contour, {"ComputeNormals": 0}),
        ]
        self.assert_each_like_surface(display, steps if IS_ALONE else [])
        contour.Isosurfaces = [1000]
        self.assertTrue((picture_of(self.view) == BACKGROUND).all())
        contour.Isosurfaces = [150]
        self.assert_like_surface(display)

    def test_opacity(self):
        display = show(contour_of(self.volume, 150), self.view)
        self.assert_each_like_surface(display, [(display, {"Opacity": 0.5}, TRANSLUCENT_WAY)])

    @only_alone
    def test_lighting_and_placement(self):
        display = show(contour_of(self.volume, 150), self.view)
        display.ColorArrayName = ("POINTS", "")
        self.assert_each_like_surface(
            display,
            [
                (display, {"DiffuseColor": (1, 0.5, 0), "Specular": 1}),
                (display, {"Interpolation": "Flat"}),
                (display, {"Interpolation": "Gouraud", "Scale": (1, 0.5, 1)}),
                (display, {"BackfaceRepresentation": "Wireframe"}),
            ],
        )

    @only_alone
    def test_colours(self):
        source = calculated(self.volume, "place", "coords")
        source = simple.PythonCalculator(source, ArrayName="gaps")
        source.Expression = "where(place[:, 0] < 3, RTData / 20, numpy.nan)"
        display = show(contour_of(source, 130, 190), self.view)
        simple.ColorBy(display, ("POINTS", "place", "Magnitude"))
        table = simple.GetColorTransferFunction("place")
        table.RescaleTransferFunction(6, 11)
        by_value = simple.GetColorTransferFunction(
            "categories",
            InterpretValuesAsCategories=1,
            Annotations=["130", "a", "190", "b"],
            IndexedColors=[1, 0, 0, 0, 0, 1],
        )
        self.assert_each_like_surface(
            display,
            [
                (table, {"UseBelowRangeColor": 1, "UseAboveRangeColor": 1}),
                (table, {"NumberOfTableValues": 5}),
                (table, {"UseLogScale": 1}),
                (table, {"UseLogScale": 0, "VectorMode": "Component", "VectorComponent": 1}),
                (display, {"ColorArrayName": ("POINTS", "gaps")}),
                (display, {"ColorArrayName": ("POINTS", "place")}),
                (display, {"InterpolateScalarsBeforeMapping": 0}),
                (display, {"ColorArrayName": ("POINTS", "RTData"), "LookupTable": by_value}),
                (display, {"ColorArrayName": ("POINTS", "Normals"), "MapScalars": 0}),
            ],
        )

    @only_alone
    def test_a_surface_far_from_the_origin(self):
        far = simple.Transform(simple.Sphere(ThetaResolution=30, PhiResolution=30))
        far = calculated(far, "", "coords + 1e8 * iHat", CoordinateResults=1)
        self.assert_like_surface(show(far, self.view))

    def test_blocks(self):
        display = show(self.blocks(), self.view)
        simple.ColorBy(display, ("POINTS", "Normals", "X"))
        name = "/Root/first"
        # From ParaView 5.13 on, a block's own colour turns its scalars off.
        way = TRANSLUCENT_WAY if PARAVIEW < (5, 13) else f"{TRANSLUCENT_WAY}|VTK: A block has"
        self.assert_each_like_surface(
            display,
            [
                (display, {"BlockColors": [name, "1", "1", "0"]}, way),
                (display, {"BlockOpacities": [name, "0.5"]}, way),
                (display, {"BlockOpacities": [], "BlockSelectors": [name]}, way),
            ],
        )

    @only_alone
    def test_what_is_left_to_paraview(self):
        contour = contour_of(simple.PointDatatoCellData(self.volume, PassPointData=1), 150)
        display = show(contour, self.view)
        simple.ColorBy(display, ("POINTS", "Normals", "X"))
        table = simple.GetColorTransferFunction("cells")
        table.RescaleTransferFunction(100, 200)
        on_cells = {"ColorArrayName": ("CELLS", "RTData"), "LookupTable": table}
        self.assert_each_like_surface(
            display,
            [
                (display, on_cells, "VTK: The colours"),
                (display, {"ColorArrayName": ("POINTS", "")}),
            ],
        )
        simple.Hide(contour, self.view)
        self.assert_like_surface(show(simple.Cylinder(), self.view), "VTK: Not all cells")

    def selected(self, display, kind):
        """The positions of the selected points, or the centres of the selected cells."""
        shown, selections = vtkCollection(), vtkCollection()
        self.view.StillRender()
        getattr(self.view.SMProxy, f"SelectSurface{kind}")([120, 90, 200, 150], shown, selections)
        self.assertEqual(selections.GetNumberOfItems(), 1)
        selection = servermanager._getPyProxy(selections.GetItemAsObject(0))
        extracted = simple.ExtractSelection(Input=display.Input, Selection=selection)
        merged = simple.MergeBlocks(extracted, MergePoints=0)
        data = servermanager.Fetch(simple.CellCenters(merged))
        return set(map(tuple, vtk_to_numpy(data.GetPoints().GetData())))

    def test_selection(self):
        # With samples at the isovalue, some triangles have no area, and Surface leaves them out.
        whole = simple.HalvixContour(
            calculated(self.volume, "whole", "floor(RTData / 20)"),
            ContourBy="whole",
            Isosurfaces=[8],
            Backend=BACKEND,
        )
        scenes = [(whole, 1), (self.blocks(), 1), (whole, 0.5)]
        if IS_ALONE:
            # ParaView's geometry filter gives the cells of these new numbers.
            ghosts = simple.ProgrammableFilter(whole, Script=EVERY_THIRD_IS_A_GHOST)
            # Extract Selection leaves such arrays.
            cut = simple.ProgrammableFilter(whole, Script=WITH_STALE_NUMBERS)
            scenes += [(cut, 1), (ghosts, 1), (self.blocks(OutputType="vtkPartitionedDataSet"), 1)]
        for source, opacity in scenes:
            display = show(source, self.view)
            display.Opacity = opacity
            # Where blocks overlap, VTK picks the points of the one that it happens to draw last.
            self.view.CameraPosition = np.add(self.view.CameraFocalPoint, (3, 5, 60))
            for kind in ("Cells", "Points"):
                with self.subTest(source=source.GetLogName(), opacity=opacity, kind=kind):
                    found = self.selected(display, kind)
                    display.Representation = "Surface"
                    expected = self.selected(display, kind)
                    display.Representation = "Halvix Surface"
                    # Rounding may give a sliver one pixel or none.
                    self.assertLess(len(found ^ expected), 0.02 * len(expected))
            simple.Hide(source, self.view)

    def test_a_clip_is_told_to_hide_an_opaque_input(self):
        def hint_for(opacity):
            display.Opacity = opacity
            hints = simple.Clip(contour).GetHints()
            return hints.FindNestedElementByName("Visibility").GetAttribute("replace_input")

        contour = contour_of(self.volume, 150)
        display = show(contour, self.view)
        self.assertEqual([hint_for(1), hint_for(0.5)], ["1", "2"])

    def test_probing(self):
        display = show(contour_of(self.volume, 130), self.view)
        places = []
        for display.Representation in ("Halvix Surface", "Surface"):
            self.view.StillRender()
            place, normal = [0.0] * 3, [0.0] * 3
            centre = [side // 2 for side in SIZE]
            self.assertTrue(self.view.ConvertDisplayToPointOnSurface(centre, place, normal))
            places.append(place)
        self.assertEqual(*places)

    @only_alone
    def test_the_surface_is_sent_once(self):
        contour = contour_of(self.volume, 150)
        display = show(contour, self.view)
        self.view.StillRender()
        mapper, size = mapper_of(display), contour.GetDataInformation()
        colours = 8 * size.GetNumberOfPoints()
        everything = 24 * size.GetNumberOfPoints() + 12 * size.GetNumberOfCells() + colours
        self.assertEqual(bytes_sent_by(mapper), everything)
        if BACKEND == "CUDA" and "NVIDIA" in self.view.GetRenderWindow().ReportCapabilities():
            self.assertEqual(said_by(mapper, "Report"), "GPU")
            self.assertEqual(int(said_by(mapper, "BytesUploaded")), colours)

        display.Specular = 1
        self.view.StillRender()
        self.assertEqual(bytes_sent_by(mapper), everything)
        display.LookupTable.RescaleTransferFunction(0, 500)
        self.view.StillRender()
        self.assertEqual(bytes_sent_by(mapper), everything + colours)

    def test_interaction_draws_the_whole_surface_unless_an_outline_is_asked_for(self):
        view = new_view()
        view.LODThreshold = 0
        display = show(contour_of(self.volume, 150), view)
        actor = display.GetClientSideObject().GetActiveRepresentation().GetActor()
        for view.UseOutlineForLODRendering in (0, 1):
            view.StillRender()
            view.InteractiveRender()
            self.assertEqual(actor.GetEnableLOD(), view.UseOutlineForLODRendering)
        simple.Delete(view)

    @only_alone
    def test_a_second_view_comes_and_goes(self):
        contour = contour_of(self.volume, 150)
        display, other = show(contour, self.view), new_view()
        self.assert_like_surface(display)
        self.assert_like_surface(show(contour, other), view=other)
        simple.Delete(other)
        del other
        contour.Isosurfaces = [170]
        self.assert_like_surface(display)


run(Drawing)
