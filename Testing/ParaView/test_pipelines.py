# SPDX-License-Identifier: BSD-3-Clause
"""Filters among ParaView's own: defaults from other sources, and outputs after errors."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from paraview import simple
from samples import Case, cloud, image
from support import BACKEND, CONNECTED_SURFACES, listen_to, report_of, run


class Pipelines(Case):
    def test_connected_surfaces_have_their_volumes_at_the_defaults(self):
        z, y, x = np.mgrid[:9, :9, :19]
        boxes = (abs(z - 4) < 3) & (abs(y - 4) < 3) & (x % 9 > 1) & (x % 9 < 7)
        surface = self.make("Contour", image(v=boxes * 1.0), Isosurfaces=[0.999])
        parts = getattr(simple, CONNECTED_SURFACES)(Input=surface)
        parts.UpdatePipeline()
        np.testing.assert_allclose(parts.FieldData["ObjectVolumes"].GetRange(), 64, rtol=0.01)

    def test_a_median_takes_the_scalars_that_replace_a_readers_bytes(self):
        z, _, x = np.mgrid[:6, :6, :6]
        marked = image(height=x * 1.0, hole=((x == 3) & (z == 3)).astype(np.uint8))
        marked.GetClientSideObject().GetOutputDataObject(0).GetPointData().SetActiveScalars("hole")
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveData(f"{folder}/marked.vti", marked)
            reader = simple.OpenDataFile(f"{folder}/marked.vti")
            reader.UpdatePipeline()
            for name, settings, scalars, greatest in (
                ("FillHoles", {"Field": "height", "Mask": "hole"}, "height", 5),
                ("Neighbors", {"Radius": 1.1}, "NeighborCount", 6),
                ("Clusters", {"LinkingLength": 1.1}, "ClusterId", 0),
            ):
                with self.subTest(name):
                    made = self.make(name, reader, **settings)
                    self.output(made)
                    median = simple.Median(made, SelectInputScalars=["POINTS", scalars])
                    said = listen_to(median)
                    median.UpdatePipeline()
                    self.assertEqual(said, [])
                    self.assertEqual(median.PointData[scalars].GetRange()[1], greatest)

    def test_data_information_reads_no_array(self):
        contour = self.make("Contour", simple.Wavelet(), ContourBy="RTData", Isosurfaces=[150])
        contour.SMProxy.UpdatePipeline()
        surface = contour.GetClientSideObject().GetOutputDataObject(0)
        # VTK does not notice these changes, so only a reading of the values would show them.
        for array in surface.GetPoints().GetData(), surface.GetPointData().GetNormals():
            array.SetComponent(0, 0, 1e9)
        self.assertLess(contour.GetDataInformation().GetBounds()[1], 11)
        for component in (-1, 0):
            self.assertLess(contour.PointData["Normals"].GetRange(component)[1], 1.01)

    def test_the_default_array_is_of_the_port_that_is_connected(self):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "one.cube")
            head = ["title", "charge", "1 0 0 0", "2 1 0 0", "2 0 1 0", "2 0 0 1", "8 8 1 1 1"]
            file.write_text("\n".join([*head, "0 0 0 0 0 0 0 1", ""]))
            reader = simple.OpenDataFile(str(file))
            reader.UpdatePipeline()
        contour = self.make("Contour", simple.OutputPort(reader, 1))
        self.assertEqual(contour.ContourBy[0], "POINTS")
        self.assertEqual(self.output(contour).GetNumberOfCells(), 1)

    def test_the_default_array_is_of_the_input_and_not_of_the_active_source(self):
        ramp = np.mgrid[:3, :3, :3][0] * 1.0
        wanted, _active = image(mine=ramp + 10), image(theirs=ramp)
        contour = self.make("Contour", wanted)
        self.assertEqual((contour.ContourBy[1], contour.Isosurfaces[0]), ("mine", 11))

    def test_the_default_box_is_that_of_a_source_that_was_never_updated(self):
        for name, settings in (("ParticleGhosts", {"GhostWidth": 1.5}), ("ParticlesToGrid", {})):
            made = self.make(name, simple.Box(XLength=4), **settings)
            self.assertEqual(made.Box[:], [-2, 2, -0.5, 0.5, -0.5, 0.5])

    def test_input_is_kept_but_a_component_that_paraview_adds_is_never_stale(self):
        contour = self.make("Contour", simple.Wavelet(), ContourBy="RTData", Isosurfaces=[100])
        self.output(contour)
        contour.Isosurfaces = [120]
        self.assertIn("input kept", report_of(contour))

        places = self.random.random((40, 3))
        source = cloud(places, V=places)
        ghosts, other = self.make("ParticleGhosts", source), simple.Threshold(Input=source)
        for axis, name in enumerate(("V_X", "V_Y", "V_Z")):
            other.Scalars = ["POINTS", name]
            other.UpdatePipeline()
            ghosts.GhostWidth = axis
            arrays = self.output(ghosts).PointData
            np.testing.assert_array_equal(arrays[name], arrays["V"][:, axis])

    def test_a_grid_is_handed_to_its_contour_past_the_post_filter(self):
        grid = self.make("ParticlesToGrid", cloud(self.random.random((99, 3))), Dimensions=[40] * 3)
        contour = self.make("Contour", grid, ContourBy="Density", Isosurfaces=[50])
        grid.Radius = 0.3
        self.assertEqual("handed over" in report_of(contour), BACKEND == "CUDA")

    def test_an_error_leaves_no_old_bounds(self):
        source = simple.Sphere(ThetaResolution=32, PhiResolution=32)
        for name in ("PointSmoother", "ParticleGhosts"):
            made = self.make(name, source)
            after = simple.PassArrays(Input=made)
            after.UpdatePipeline()
            self.assertLess(*after.GetDataInformation().GetBounds()[:2])
            self.assertLess(*self.output(made).GetBounds()[:2])
            made.Partitions = -1
            self.assertGreater(*self.output(made, "Partitions is -1").GetBounds()[:2])
            after.UpdatePipeline()
            self.assertGreater(*after.GetDataInformation().GetBounds()[:2])

    def test_a_double_density_is_announced_to_an_imaging_filter(self):
        places = self.random.random((200, 3)).astype("f4")
        for length, mass in ((1, "m"), (1, "V_Magnitude"), (3e18, "None")):
            source = cloud(places * np.float32(length), m=np.ones(200), V=places * 0 + 1)
            grid = self.make("ParticlesToGrid", source, Dimensions=[12] * 3, Mass=["POINTS", mass])
            median = simple.Median(Input=grid, SelectInputScalars=["POINTS", "Density"])
            median.UpdatePipeline()
            self.assertTrue(100 < median.PointData["Density"].GetRange()[1] * length**3 < 1000)

    def test_a_series_is_announced_by_its_last_step_if_it_starts_empty_or_flat(self):
        solid = self.random.random((200, 3))
        flat = solid * [1, 1, 0]
        for steps, layers in (((solid[:0], flat), 1), ((flat, solid), 12), ((flat, flat), 1)):
            with tempfile.TemporaryDirectory() as folder:
                files = [f"{folder}/in{step}.vtp" for step in range(2)]
                for file, places in zip(files, steps, strict=True):
                    simple.SaveData(file, cloud(places))
                grid = self.make("ParticlesToGrid", simple.OpenDataFile(files), Dimensions=[12] * 3)
                self.assertEqual(self.output(grid, time=1).GetDimensions(), (12, 12, layers))

    def test_a_series_goes_on_through_steps_without_particles_and_with_flat_ones(self):
        solid = self.random.random((200, 3))
        with tempfile.TemporaryDirectory() as folder:
            files = [f"{folder}/in{step}.vtp" for step in range(4)]
            for file, places in zip(
                files, (solid, solid[:0], solid * [1, 1, 0], solid), strict=True
            ):
                simple.SaveData(file, cloud(places, **({"T": places[:, 0]} if len(places) else {})))
            grid = self.make("ParticlesToGrid", simple.OpenDataFile(files), Dimensions=[12] * 3)
            simple.SaveData(f"{folder}/out.vti", grid, Writetimestepsasfileseries=1)
            self.assertRegex(" ".join(grid.said), "lie in a plane")
            saved = simple.OpenDataFile(sorted(map(str, Path(folder).glob("out*.vti"))))
            peaks = []
            for step in range(4):
                saved.UpdatePipeline(step)
                self.assertEqual(saved.GetDataInformation().GetNumberOfPoints(), 12**3)
                self.assertIn("T", saved.PointData.keys())
                peaks.append(saved.PointData["Density"].GetRange()[1])
        self.assertEqual((peaks[1], peaks[3]), (0, peaks[0]))

    def test_ghosts_that_cannot_fit_are_refused_before_they_are_counted(self):
        limits = resource.getrlimit(resource.RLIMIT_DATA)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_DATA, limits)
        for count, blocks, width in ((5, 2**20, 0), (150_000, 6000, 2)):
            ghosts = self.make("ParticleGhosts", cloud(self.random.random((count, 3))))
            ghosts.Backend, ghosts.BlocksPerProcess, ghosts.GhostWidth = "CPU", blocks, width
            used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_DATA, (used + 2**30, limits[1]))
            start = time.monotonic()
            self.output(ghosts, "MiB of host memory")
            self.assertLess(time.monotonic() - start, 3)


run(Pipelines)
