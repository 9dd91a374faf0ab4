# SPDX-License-Identifier: BSD-3-Clause
"""What the Python plugin does in its own way: failures, MPI, left-over values and deletion."""

import gc
import weakref

import python_plugin
from paraview import simple
from samples import Case
from support import RANKS, run, size_of, wavelet

python_plugin.load()


class OnRanks(Case):
    def test_each_filter_says_that_it_needs_one_process(self):
        sphere = simple.Sphere()
        for name in ("Contour", "FieldRelaxation", "PointSmoother", "ParticlesToGrid"):
            made = self.make(name, sphere if name.startswith("P") else wavelet())
            self.output(made, f"runs in one process, and ParaView has {RANKS}")
            self.assertEqual(size_of(made), (0, 0))


class Alone(Case):
    def test_an_imaging_filter_survives_an_error_upstream(self):
        relaxed = self.make("FieldRelaxation", wavelet(), Tolerance=-1)
        median = simple.Median(relaxed, SelectInputScalars=["POINTS", "RTData"])
        self.output(relaxed, "Tolerance is -1")
        self.assertEqual(size_of(median), size_of(wavelet()))
        relaxed.Tolerance = 1e-6
        self.assertEqual(self.output(relaxed).FieldData["Converged"], 1)

    def test_an_abort_ends_an_update_and_the_next_one_works(self):
        relaxed = self.make("FieldRelaxation", wavelet(), Method="Jacobi", Tolerance=0)
        relaxed.MaximumIterations = 2 * 10**9
        algorithm = relaxed.GetClientSideObject()
        tag = algorithm.AddObserver("ProgressEvent", lambda *_: algorithm.SetAbortExecute(1))
        self.assertNotIn("Iterations", self.output(relaxed).FieldData.keys())
        algorithm.RemoveObserver(tag)
        relaxed.MaximumIterations = 3
        self.assertEqual(self.output(relaxed).FieldData["Iterations"], 3)

    def test_a_value_without_its_switch_is_named_unless_it_is_left_over(self):
        grid = self.make("ParticlesToGrid", wavelet(), Dimensions=[8] * 3, Box=[-9, 9] * 3)
        self.output(grid, "Box is .* no effect. To use it, turn UseBox on")
        for grid.UseBox in (1, 0):
            self.output(grid)

    def test_a_setting_that_is_not_passed_on_is_named(self):
        self.output(self.make("Contour", wavelet(), GenerateTriangles=0), "no effect in Halvix's")

    def test_a_box_is_filled_in_for_an_input_that_was_never_updated(self):
        grid = self.make("ParticlesToGrid", simple.Box(XLength=4), Dimensions=[9] * 3, Radius=2)
        grid.UseBox = 1
        self.assertEqual(self.output(grid).GetBounds(), (-2, 2, -0.5, 0.5, -0.5, 0.5))

    def test_a_programmable_filter_can_call_a_function(self):
        script = "import halvix; output.ShallowCopy(halvix.contour(inputs[0], 157).VTKObject)"
        made = simple.ProgrammableFilter(wavelet(), OutputDataSetType="vtkPolyData", Script=script)
        self.assertEqual(size_of(made)[1], 5504)

    def test_a_deleted_filter_lets_go_of_its_input(self):
        contour = self.make("Contour", wavelet())
        self.output(contour)
        block = weakref.ref(contour.GetClientSideObject()._cache._prepared.blocks[0])
        simple.Delete(contour)
        del contour
        gc.collect()
        self.assertIsNone(block())


run(OnRanks if RANKS > 1 else Alone)
