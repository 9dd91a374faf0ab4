# SPDX-License-Identifier: BSD-3-Clause
"""One of each filter with settings that are not the defaults, and what they must give."""

import numpy as np
from paraview import simple
from support import BACKEND, arrays_of

EXECUTION = {
    "Backend": BACKEND,
    "Partitions": 2,
    "MemoryLimit": 4096,
    "KeepOnDevice": 0,
    "Devices": [0],
}
DOMAIN = {"UseBox": 1, "Box": [-0.6, 0.6] * 3, "Periodic": [1, 0, 1]}

# Each is the filter's input, and its settings.
FILTERS = {
    "HalvixContour": (
        "image",
        {
            "ContourBy": ["POINTS", "RTData"],
            "Isosurfaces": [120, 200],
            "ComputeNormals": 0,
            "ComputeGradients": 1,
            "ComputeScalars": 0,
            "InterpolateAttributes": 0,
            "OutputPointsPrecision": "Double",
            "CloseBorders": 1,
            "InsideOut": 1,
            "AvoidSamples": 1,
            "JoinBlocks": 1,
            "UseMissingValue": 1,
            "MissingValue": -1,
            "GenerateGlobalIds": 1,
            "WideConnectivity": 1,
        },
    ),
    "HalvixFieldRelaxation": (
        "image",
        {
            "Field": ["POINTS", "RTData"],
            "Source": ["POINTS", "Result"],
            "Conductivity": ["POINTS", "RTData"],
            "Domain": ["POINTS", "RTData"],
            "Mask": ["POINTS", "Result"],
            "Fixed": "Mask",
            "Periodic": [0, 1, 0],
            "UseMissingValue": 1,
            "MissingValue": -1,
            "KeepOpenGaps": 1,
            "GenerateFilledMask": 1,
            "Method": "Jacobi",
            "Weight": 0.75,
            "MaximumIterations": 20,
            "Tolerance": 0,
            "Decomposition": "Blocks",
        },
    ),
    "HalvixPointSmoother": (
        "points",
        {
            "Iterations": 5,
            "Lambda": 0.5,
            "Mu": -0.52,
            "Weights": "Regularized",
            "Neighbors": 12,
            "EllipseRatio": 0.75,
            "MaximumDisplacement": 0.02,
            "Pinned": ["POINTS", "Result"],
            "GenerateDisplacement": 1,
            "GenerateGraph": 1,
        },
    ),
    "HalvixOutliers": ("points", {"Neighbors": 7, "Deviations": 1.5, "Remove": 0}),
    "HalvixPointNormals": (
        "points",
        {
            "Neighbors": 9,
            "Orientation": "Direction",
            "Viewpoint": [1, 2, 3],
            "Direction": [0, 1, 0],
        },
    ),
    "HalvixDenoise": (
        "points",
        {
            "Noise": 0.03,
            "MaximumDisplacement": 0.02,
            "Pinned": ["POINTS", "Result"],
            "GenerateDisplacement": 1,
        },
    ),
    "HalvixGradient": (
        "points",
        {
            "ScalarArray": ["POINTS", "Normals"],
            "ComputeGradient": 0,
            "ResultArrayName": "slope",
            "ComputeDivergence": 1,
            "DivergenceArrayName": "spread",
            "ComputeVorticity": 1,
            "VorticityArrayName": "curl",
            "ComputeQCriterion": 1,
            "QCriterionArrayName": "Q",
            "UseMissingValue": 1,
            "MissingValue": -1,
        },
    ),
    "HalvixLabelSurfaces": (
        "image",
        {
            "LabelArray": ["POINTS", "Result"],
            "Labels": [0, 1],
            "Background": 5,
            "Iterations": 3,
            "WideConnectivity": 0,
        },
    ),
    "HalvixFillHoles": (
        "image",
        {
            "Field": ["POINTS", "RTData"],
            "Mask": ["POINTS", "Result"],
            "Method": "Biharmonic",
            "Layers": 1,
            "KeepOpenGaps": 1,
            "MaximumHoleSize": 300,
            "Periodic": [1, 0, 0],
            "Tolerance": 1e-5,
        },
    ),
    "HalvixEffectiveConductivity": (
        "image",
        {
            "Material": ["POINTS", "Result"],
            "Labels": [0, 1],
            "Conductivities": [2, 0.5],
            "Axis": "All",
            "Sides": "Periodic",
            "Tolerance": 1e-8,
        },
    ),
    "HalvixSurfaceParts": ("points", {"KeepLargest": 2, "MinimumArea": 0.5, "StitchBorders": 0}),
    "HalvixSmoothSurface": (
        "HalvixContour",
        {"Iterations": 12, "PassBand": 0.25, "SmoothBorders": 1, "StitchBorders": 0},
    ),
    "HalvixDecimate": (
        "HalvixContour",
        {"TargetReduction": 0.5, "MaximumError": 0.25, "KeepLabels": 0, "StitchBorders": 0},
    ),
    "HalvixParticleGhosts": (
        "points",
        {
            **DOMAIN,
            "GhostWidth": 0.25,
            "OutsideParticles": "Remove",
            "Decomposition": "Uniform",
            "BlocksPerProcess": 2,
            "AllArrays": 0,
            "GhostArrays": ["Normals"],
        },
    ),
    "HalvixGhostExchange": (
        "HalvixParticleGhosts",
        {"Operation": "Maximum", "AllArrays": 0, "Arrays": ["Result"], "RemoveGhosts": 1},
    ),
    "HalvixNeighbors": (
        "points",
        {**DOMAIN, "Tilt": [0.5, 0, 0.25], "Radius": 0.2, "Nearest": 4, "Bins": 8},
    ),
    "HalvixClusters": (
        "points",
        {
            **DOMAIN,
            "LinkingLength": 0.2,
            "MinimumSize": 2,
            "RemoveSmall": 1,
            "Mass": ["POINTS", "Result"],
        },
    ),
    "HalvixParticlesToGrid": (
        "points",
        {
            **DOMAIN,
            "Dimensions": [12, 10, 8],
            "Radius": 0.25,
            "Mass": ["POINTS", "Result"],
            "AllArrays": 0,
            "Arrays": ["Normals"],
        },
    ),
}


def set_directly(proxy, settings):
    for name, value in settings.items():
        setattr(proxy, name, value)


def build(apply=set_directly):
    """Makes the sources, and the filters under their own names."""
    for name, source in (("image", simple.Wavelet()), ("points", simple.Cylinder(Resolution=30))):
        marked = simple.Calculator(source, registrationName=name)
        apply(marked, {"Function": "coordsX < 0.1"})
    for name, (source, settings) in FILTERS.items():
        simple.FindSource(source).UpdatePipeline()
        made = getattr(simple, name)(simple.FindSource(source), registrationName=name)
        apply(made, {**settings, **EXECUTION})


def results():
    return {name: arrays_of(simple.FindSource(name)) for name in FILTERS}


def assert_restored(test, expected):
    found = results()
    for name, (_, settings) in FILTERS.items():
        with test.subTest(name):
            proxy = simple.FindSource(name)
            for setting, value in {**settings, **EXECUTION}.items():
                held = getattr(proxy, setting)
                test.assertEqual(list(held) if isinstance(value, list) else held, value, setting)
            test.assertTrue(expected[name])
            np.testing.assert_equal(found[name], expected[name])
