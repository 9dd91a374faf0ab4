# SPDX-License-Identifier: BSD-3-Clause
"""No stock filter or writer fares worse after a Halvix output than after a stock one.

A sample runs by default, and everything with HALVIX_TEST_LONG=1. To choose, give patterns:
    pvpython test_downstream.py --outputs 'grid*' --consumers Median '*Writer' --show-logs
"""

import argparse
import faulthandler
import json
import math
import os
import re
import resource
import signal
import tempfile
import traceback
import unittest
from collections import defaultdict
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from itertools import product, repeat
from pathlib import Path

from consumers import side_inputs, stock_consumers
from outputs import OUTPUTS, Output
from paraview import simple
from support import CONNECTED_SURFACES, run, size_of
from vtkmodules.vtkCommonCore import VTK_DOUBLE, VTK_FLOAT, vtkPoints, vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkDataSetAttributes, vtkPolyData

IMAGING = ["Crop", "GradientLegacy", "GradientMagnitude", "ImageShrink", "Median"]
IMAGE_WRITERS = ["JPEGWriter", "PNGWriter", "TIFFWriter", "*ImageWriter", "*ImageDataWriter"]

# These trust what an image announces, or have gone wrong on empty data or on 32-bit cells.
SAMPLE = {
    "conduction*": ["GradientMagnitude", "Median", "TIFFWriter"],
    "contour*": ["ComputeQuartiles", "StreamTracer"],
    "gradient-mesh": ["XdmfWriter"],
    "grid*": [*IMAGING, *IMAGE_WRITERS, "ExtractSubset", "CellSize"],
    "labels-blocks": ["OverlappingCellsDetector"],
    "relaxation*": [*IMAGING, *IMAGE_WRITERS, "ExtractSubset"],
    "*": [CONNECTED_SURFACES, "Outline", "PlotOverLine", "Subdivide"],
}

# Of the processor, so that a busy machine makes no hang. A deadlock gets ten times as long.
SECONDS = 3

# What a user does, in order. A state's name changes the Halvix filter or its input to that state.
STORIES = {
    "valid": ["connect", "touch", "look"],
    "turns {}": ["connect", "look", "{}", "look", "valid", "look"],
    "is {}": ["{}", "update", "connect", "look", "valid", "look"],
    "will be {}": ["{}", "connect", "look", "valid", "look"],
}


@dataclass
class Outcome:
    """`looks` has the sizes and the errors, by their place in the code, of each finished update."""

    log: str
    end: str = ""
    step: str = ""
    looks: list = field(default_factory=list)


def note(kind, value):
    os.write(2, f"\n@{kind} {json.dumps(value)}\n".encode())


def confine(log, seconds):
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)
    # ParaView's and MPI's handlers are slow, and may hang in a damaged heap.
    faulthandler.disable()
    for name in ("SEGV", "ABRT", "BUS", "FPE", "ILL", "ALRM", "PROF", "XFSZ"):
        signal.signal(getattr(signal, f"SIG{name}"), signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 10 * seconds)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {"CORE": 0, "FSIZE": 2**26, "AS": mapped + 2**31}
    for name, limit in limits.items():
        kind = getattr(resource, f"RLIMIT_{name}")
        if not 0 <= resource.getrlimit(kind)[0] < limit:
            resource.setrlimit(kind, (limit, limit))


def isolated(job, seconds=SECONDS):
    """Runs the job in a child, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        if (child := os.fork()) == 0:
            try:
                confine(log, seconds)
                os.chdir(folder)
                job()
                note("done", True)
            except BaseException:
                note("raised", traceback.format_exc())
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        log.seek(0)
        colourless = re.sub(rb"\x1b\[\d+m", b"", log.read())
    outcome = Outcome(colourless.decode(errors="replace"), end="exits")
    errors = {}
    for line in outcome.log.splitlines():
        if error := re.search(r"([\w.]+:\d+) +ERR\| (?:\w+ \(0x\w+\): )?(.*)", line):
            errors.setdefault(error[1], re.sub(r" \(0x\w+\)", "", error[2])[:100])
        elif noted := re.fullmatch(r"@(step|look|done|raised) (.*)", line):
            value = json.loads(noted[2])
            if noted[1] == "raised":
                # The same mistake after the stock output must not excuse it.
                raise RuntimeError(value)
            if noted[1] == "step":
                outcome.step = value
            elif noted[1] == "look":
                outcome.looks.append({**value, "errors": errors})
                errors = {}
            else:
                outcome.end = ""
    if -status in (signal.SIGPROF, signal.SIGALRM, signal.SIGXFSZ):
        outcome.end = "hangs"
    elif status < 0:
        outcome.end = f"crashes ({signal.Signals(-status).name})"
    return outcome


@contextmanager
def one_core():
    """oneTBB counts the cores once. With one it starts no threads, whose locks a fork inherits."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:1])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@cache
def built(make, stock):
    with one_core():
        output = make(stock)
        output.source.UpdatePipeline(output.times[0])
    return output


def mapped(data, make):
    """What `make` gives for a dataset, or for each block."""
    if not isinstance(data, vtkCompositeDataSet):
        return make(data)
    tree = data.NewInstance()
    tree.CopyStructure(data)
    at = data.NewIterator()
    at.InitTraversal()
    while not at.IsDoneWithTraversal():
        tree.SetDataSet(at, make(at.GetCurrentDataObject()))
        at.GoToNextItem()
    tree.GetFieldData().DeepCopy(data.GetFieldData())
    return tree


def plain_copy(data):
    copy = data.NewInstance()
    copy.DeepCopy(data)
    if isinstance(copy, vtkPolyData):
        for cells in (copy.GetVerts(), copy.GetLines(), copy.GetPolys(), copy.GetStrips()):
            cells.ConvertTo64BitStorage()
    return copy


def hidden_like(image):
    hidden = plain_copy(image)
    for arrays in (hidden.GetPointData(), hidden.GetCellData()):
        for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
            if array.GetNumberOfComponents() == 1 and array.GetDataType() in (
                VTK_FLOAT,
                VTK_DOUBLE,
            ):
                array.Fill(math.nan)
    hidden.AllocatePointGhostArray().Fill(vtkDataSetAttributes.HIDDENPOINT)
    hidden.AllocateCellGhostArray().Fill(vtkDataSetAttributes.HIDDENCELL)
    return hidden


def empty_like(data):
    """As Threshold leaves it, with an empty list of points."""
    if data.IsA("vtkImageData"):
        # An empty image would excuse what reads past its end.
        return hidden_like(data)
    empty = data.NewInstance()
    empty.SetPoints(vtkPoints())
    return empty


def replace_output(producer, data):
    """Gives the function that undoes it."""
    algorithm = producer.GetClientSideObject()
    before = algorithm.GetOutputDataObject(0)
    algorithm.SetOutput(data)
    producer.SMProxy.MarkModified(producer.SMProxy)
    return partial(replace_output, producer, before)


def act(output, consumer, steps):
    source, state, undo = output.source, "valid", None
    for step in steps:
        note("step", f"{step} while {state}")
        if step == "connect":
            if not consumer.accepts(source):
                return
            proxy = consumer.connect(source)
        elif step == "look":
            for time in output.times:
                note("look", {"state": state, "sizes": consumer.update(proxy, time)})
                # The GUI's information panel, which leaves cached bounds and ranges behind.
                source.GetDataInformation()
        elif step == "update":
            source.UpdatePipeline()
            source.GetDataInformation()
        elif step == "touch":
            source.GetClientSideObject().Modified()
            source.SMProxy.MarkModified(source.SMProxy)
        elif step == "valid":
            state = step
            undo()
        else:
            how = output.changes[step]
            state, undo = step, how() if callable(how) else change(*how)


def change(source, name, value):
    """Gives the function that undoes it."""
    setting = source.GetProperty(name).SMProperty
    before = [setting.GetElement(index) for index in range(setting.GetNumberOfElements())]
    source.SetPropertyWithName(name, value)

    def undo():
        for index, element in enumerate(before):
            setting.SetElement(index, element)
        source.UpdateVTKObjects()

    return undo


def saved_series(output):
    is_image = output.source.GetDataInformation().GetDataSetTypeAsString() == "vtkImageData"
    folder = tempfile.mkdtemp(dir=".")
    files = [
        str(Path(folder, f"{time}.vt{'i' if is_image else 'p'}").resolve()) for time in output.times
    ]

    def save():
        for file, time in zip(files, output.times, strict=True):
            output.source.UpdatePipeline(time)
            step = simple.TrivialProducer()
            data = output.source.GetClientSideObject().GetOutputDataObject(0)
            step.GetClientSideObject().SetOutput(plain_copy(data))
            simple.SaveData(file, step, DataMode="Binary")

    isolated(save)
    reader = simple.OpenDataFile(files)
    reader.UpdatePipeline(output.times[0])
    return Output(reader, times=output.times)


class Comparison:
    """Of one Halvix output with its stock counterpart, and with a copy of its data."""

    def __init__(self, make):
        self.stock = built(make, True)
        self.ours = built(make, False)
        self.data = self.ours.source.GetClientSideObject().GetOutputDataObject(0)

    @cached_property
    def copy(self):
        if not self.ours.changes:
            return saved_series(self.ours)
        producer = simple.TrivialProducer()
        producer.GetClientSideObject().SetOutput(mapped(self.data, plain_copy))
        producer.UpdatePipeline()

        def empty():
            return replace_output(producer, mapped(self.data, empty_like))

        return Output(producer, dict.fromkeys(self.ours.changes, empty))

    def stories(self):
        if not self.ours.changes:
            yield "series", ["connect", "look"]
            return
        for title, steps in STORIES.items():
            # Only images announce anything before they are updated.
            if title == "will be {}" and not self.data.IsA("vtkImageData"):
                continue
            for state in self.ours.changes if "{}" in title else ["valid"]:
                yield title.format(state), [step.format(state) for step in steps]

    def faults(self, consumer):
        """Each story that goes worse than after the stock output, how, and its log."""
        expected, excused = None, set()
        if self.ours.changes and not consumer.is_writer:
            copied = isolated(partial(act, self.copy, consumer, ["connect", "look"]))
            expected = copied.looks[0]["sizes"] if copied.looks else None
        for title, steps in self.stories():
            ours = isolated(partial(act, self.ours, consumer, steps))
            # A consumer that is connected to other data takes other defaults.
            complaints = complaints_of(ours, expected, steps[0] == "connect" and title != "series")
            if not ours.end and all(complaint in excused for complaint, _ in complaints):
                continue
            stock = isolated(partial(act, self.stock, consumer, steps))
            for complaint, is_excused in complaints:
                # Some consumers fail on such arrays as these, or on any empty set of points.
                if not is_excused(stock) and not is_excused(
                    isolated(partial(act, self.copy, consumer, steps))
                ):
                    yield title, complaint, ours.log
                    break
                # A stock consumer that was dead by then says nothing about the other stories.
                if not stock.end:
                    excused.add(complaint)
            if title == "valid" and ours.end:
                return


def complaints_of(ours, expected, is_comparable):
    """What went wrong, each with the test of whether it did after the stock output too."""
    complaints = []
    if ours.end:
        complaints.append(
            (
                f"{ours.end} at {ours.step}",
                lambda stock: stock.end and len(stock.looks) <= len(ours.looks),
            )
        )
    for index, look in enumerate(ours.looks if is_comparable else []):
        if look["state"] != "valid":
            continue
        again = " when valid again" if index else ""
        for place, message in look["errors"].items():
            excuse = partial(reports, index=index, place=place)
            complaints.append((f"reports{again} {place} {message}", excuse))
        if expected is not None and look["sizes"] != expected:
            excuse = partial(does_not_recover, index=index)
            complaints.append((f"gives{again} {look['sizes']} for {expected}", excuse))
    return complaints


def reports(stock, index, place):
    if index >= len(stock.looks):
        return bool(stock.end)
    return place in stock.looks[index]["errors"]


def does_not_recover(stock, index):
    if index >= len(stock.looks):
        return index > 0 and bool(stock.end)
    return stock.looks[index]["sizes"] != stock.looks[0]["sizes"]


def matches(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def chosen_outputs():
    return [name for name in OUTPUTS if matches(name, ARGUMENTS.outputs)]


def chosen_consumers(output):
    if ARGUMENTS.consumers:
        patterns = ARGUMENTS.consumers
    elif os.environ.get("HALVIX_TEST_LONG", "0") not in ("", "0"):
        patterns = ["*"]
    else:
        patterns = [
            p for outputs in SAMPLE if fnmatchcase(output, outputs) for p in SAMPLE[outputs]
        ]
    return [consumer for consumer in stock_consumers() if matches(consumer.name, patterns)]


class Downstream(unittest.TestCase):
    def test_crashes_and_hangs_are_noticed(self):
        self.assertEqual(isolated(lambda: None).end, "")
        self.assertEqual(isolated(os.abort).end, "crashes (SIGABRT)")
        self.assertEqual(isolated(lambda: all(repeat(True)), seconds=0.1).end, "hangs")

    def test_the_outputs_reach_their_states_with_no_consumer(self):
        # A stock output that crashed by itself would excuse everything.
        for name, stock in product(chosen_outputs(), (False, True)):
            with self.subTest(name, stock=stock):
                output = built(OUTPUTS[name], stock)
                self.assertEqual(isolated(partial(self.check_states, output, stock)).end, "")

    def check_states(self, output, stock):
        self.assertGreater(size_of(output.source)[0], 0)
        for time in output.times:
            size_of(output.source, time)
        for state, (changed, *setting) in output.changes.items():
            undo = change(changed, *setting)
            size_of(output.source)
            if not stock:
                code = output.source.GetClientSideObject().GetErrorCode()
                self.assertEqual(code != 0, state == "failed", state)
            if state == "empty":
                self.assertEqual(size_of(changed)[0], 0)
            undo()

    def test_no_consumer_fares_worse_than_after_a_stock_output(self):
        applied = failed = 0
        for name in chosen_outputs():
            comparison = Comparison(OUTPUTS[name])
            found = defaultdict(list)
            for consumer in chosen_consumers(name):
                if not consumer.accepts(comparison.ours.source):
                    continue
                applied += 1
                for story, complaint, log in comparison.faults(consumer):
                    found[story, complaint].append(consumer.name)
                    failed += 1
                    if ARGUMENTS.show_logs:
                        print(f"{name} {story}, {consumer.name}:{log}", flush=True)
            for (story, complaint), names in sorted(found.items()):
                print(f"{name} {story}: {complaint}: {' '.join(names)}", flush=True)
        self.assertGreater(applied, 0)
        self.assertFalse(failed, f"stories went worse, among those of {applied} pairs")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--outputs", nargs="+", default=["*"], help=" ".join(OUTPUTS))
parser.add_argument("--consumers", nargs="+", help="filters and writers, as named in Python")
parser.add_argument("--show-logs", action="store_true", help="of the cases that fail")
ARGUMENTS = parser.parse_args()

vtkSMPTools.SetBackend("Sequential")
side_inputs()
with tempfile.TemporaryDirectory() as inputs, chdir(inputs):
    run(Downstream)
