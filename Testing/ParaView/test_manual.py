# SPDX-License-Identifier: BSD-3-Clause
"""The manual's samples run, its links lead somewhere, and it names every property."""

import re
import unittest
from pathlib import Path

import settings
from paraview import servermanager, simple
from support import run

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

# CI or one of the forms of ./run test runs each of these.
RUN_FILES = [
    ROOT / ".ci" / "run",
    *ROOT.glob("Testing/Packages/*.sh"),
    *ROOT.glob("Examples/*.*"),
    *ROOT.glob("Examples/*/CMakeLists.txt"),
]


def code_of(text):
    lines = (re.sub(r"(^|\s+)# .*", "", line).strip() for line in text.splitlines())
    return "\n".join(["", *filter(None, lines), ""])


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_every_sample_runs_here_or_is_part_of_a_file_that_does(self):
        files = [code_of(file.read_text()) for file in RUN_FILES]
        samples = [(page, *match) for page in PAGES for match in FENCE.findall(page.read_text())]
        self.assertGreater(len(samples), 10)
        for page, language, sample in samples:
            if language == "text" or any(code_of(sample) in file for file in files):
                continue
            with self.subTest(page=page.name, sample=sample):
                self.assertEqual(language, "python")
                simple.ResetSession()
                exec(sample, {})
                simple.UpdatePipeline()
                self.assertGreater(
                    simple.GetActiveSource().GetDataInformation().GetNumberOfPoints(), 0
                )

    def test_every_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            prose = FENCE.sub("", page.read_text())
            for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', prose):
                with self.subTest(page=page.name, link=link):
                    file, _, anchor = link.partition("#")
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_the_tour_of_a_new_filter_names_only_what_the_example_has(self):
        page = (ROOT / "docs" / "adding-a-filter.md").read_text()
        self.assertFalse(FENCE.search(page))
        files = [file for file in ROOT.glob("Examples/NewFilter/**/*") if file.is_file()]
        example = "".join(file.read_text() for file in files)
        tour = page[page.index("## A tour") : page.index("## Moving")]
        for name in set(re.findall(r"`([\w.]+)", tour)) - {"Partitions"}:
            with self.subTest(name):
                self.assertTrue(name in example)
        version = re.search(r"find_package\(Halvix (\S+)", example)[1]
        self.assertTrue(f"halvix-sdk-{version}`" in page)

    def test_every_property_has_a_tooltip_and_is_in_the_manual(self):
        shared = (ROOT / "docs" / "execution.md").read_text()
        simple.ResetSession()
        settings.build()
        for name in settings.FILTERS:
            proxy = simple.FindSource(name)
            title = re.compile(f"^#+ {proxy.GetXMLLabel()}$", re.M)
            (manual,) = (shared + text for page in PAGES if title.search(text := page.read_text()))
            for setting in set(proxy.ListProperties()) - {"Input"}:
                with self.subTest(filter=name, setting=setting):
                    self.assertTrue(f"`{setting}`" in manual)
                    tooltip = proxy.GetProperty(setting).SMProperty.GetDocumentation()
                    self.assertTrue(tooltip.GetDescription().strip())

    def test_every_filter_works_at_its_defaults_on_a_source_that_was_never_updated(self):
        for name, (kind, _) in settings.FILTERS.items():
            with self.subTest(name):
                simple.ResetSession()
                is_image = kind in ("image", "HalvixContour") or name == "HalvixGradient"
                source = simple.Wavelet() if is_image else simple.Sphere()
                if name == "HalvixLabelSurfaces":
                    source = simple.Calculator(source, Function="floor(RTData / 100)")
                if kind in settings.FILTERS:
                    source = getattr(simple, kind)(source)
                made = getattr(simple, name)(source)
                made.UpdatePipeline()
                self.assertEqual(made.GetClientSideObject().GetErrorCode(), 0)

    def test_these_tests_know_every_filter(self):
        names = {name for name in dir(servermanager.filters) if name.startswith("Halvix")}
        self.assertEqual(names, set(settings.FILTERS))


run(Manual)
