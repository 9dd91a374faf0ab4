# SPDX-License-Identifier: BSD-3-Clause
"""A VTK algorithm that calls one of the package's functions with the values of a panel."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, ClassVar

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from .._calls import Cache, Execution
from .._names import keyword_of
from .._vtk import no_data, version_of
from .._vtk.arrays import CELLS, POINTS, Choice
from .._vtk.datasets import bounds_of, has_elements
from ..errors import BadInputError, HalvixError
from .outputs import (
    ArrayModel,
    add_announced_scalars,
    add_empty_structure,
    arrays_like,
    fill_announced_image,
    make_empty_leaves_safe,
)
from .panels import Panel, Property

_ASSOCIATIONS = {POINTS: "POINTS", CELLS: "CELLS"}

# These change the result of a dataset that goes to VTK's own contour, and are not passed on.
_FOR_VTKS_FILTER = ("GenerateTriangles", "HTGStrategy3D")


class _AbortedError(Exception):
    pass


class _PipelineCache(Cache):
    """ParaView hands a filter a new shallow copy each time, so its original tells what changed."""

    original_version: Any = None

    def _version_of(self, dataset: Any) -> Any:
        return self.original_version, version_of(dataset, of_arrays_only=True)


def _data_in(port: Any) -> Any:
    return port.GetInformationObject(0).Get(vtkDataObject.DATA_OBJECT())


def _processes() -> int:
    controller = vtkMultiProcessController.GetGlobalController()
    return 1 if controller is None else int(controller.GetNumberOfProcesses())


def _setter(name: str, change: Callable[..., Any]) -> Callable[..., None]:
    def set_property(self: "Filter", *arguments: Any) -> None:
        if (value := change(self.values[name], *arguments)) != self.values[name]:
            self.values[name] = value
            self.Modified()

    return set_property


class Filter(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """A subclass names its function. Each property goes to the keyword of the same name."""

    function: ClassVar[Callable[..., Any]]
    properties: ClassVar[list[Property]]
    parameters: ClassVar[set[str]]
    repeats_warnings = True
    #: Whether the function returns a pair, whose second is a table for port 1.
    has_table = False

    def empty_output(self, data: Any) -> Any:
        """A dataset of the kind that the function returns for this input."""
        return data.NewInstance()

    def announce(self, information: Any) -> None:
        """Corrects what the pipeline says of the output, which is at first true of the input."""

    def differs_from_announcement(self, information: Any, image: Any) -> str | None:
        """A warning, if `announce` could not foresee this output."""
        return None

    def avoids_averages(self, data: Any, choice: Choice, keywords: dict[str, Any]) -> bool:
        """Whether to take the chosen array where it lies, and not as ParaView has converted it."""
        return no_data.would_be_blended(data, choice, keywords.get("missing_value"))

    @classmethod
    def attach(cls, panel: Panel, python_class: str) -> None:
        """Gives the class the methods that the panel's XML names."""
        cls._pvsm_proxy_xml = panel.xml_for(python_class)
        cls.properties = panel.properties
        cls.parameters = {*list(inspect.signature(cls.function).parameters)[1:]}
        cls.parameters |= Execution.__optional_keys__
        for one in panel.properties:
            for method, change in one.commands.items():
                setattr(cls, method, _setter(one.name, change))

    def __init__(self) -> None:
        super().__init__(nInputPorts=1, nOutputPorts=1 + self.has_table, outputType="vtkDataObject")
        self.values = {one.name: one.default for one in self.properties}
        #: Keywords that `announce` has decided.
        self.fixed: dict[str, Any] = {}
        self._values_in_use = dict(self.values)
        self._last_warnings: list[str] = []
        self._image_arrays: list[ArrayModel] = []
        self._cache = cache = _PipelineCache()
        # The Python object may outlive the filter for long, and must not hold GPU memory then.
        self.AddObserver("DeleteEvent", lambda *_: cache.clear())

    def SetInputArrayToProcess(self, index: int, *where: Any) -> None:  # noqa: N802
        # ParaView reads the choice here, to derive a component or to average cells on the way.
        super().SetInputArrayToProcess(index, *where)
        *_, association, name = where
        (chosen,) = [p for p in self.properties if p.is_array_choice and p.array_index == index]
        value = (_ASSOCIATIONS[association], name) if association in _ASSOCIATIONS else name
        self.values[chosen.name] = None if name in ("", "None", None) else value
        self.Modified()

    def _tell(self, kind: str, message: str) -> None:
        text = f"{type(self).__name__}: {message}\n"
        if self.HasObserver(f"{kind}Event"):
            self.InvokeEvent(f"{kind}Event", text)
        else:
            getattr(vtkOutputWindow.GetInstance(), f"Display{kind}Text")(f"{kind}: {text}")

    def present_input(self) -> Any:
        """The input as it is now, before the post filter that ParaView puts in front."""
        before = self.GetInputAlgorithm()
        return (before if before.IsA("vtkPVPostFilter") else self).GetInputDataObject(0, 0)

    def inputs_to_foresee(self, doubt: Callable[[Any], bool]) -> Iterator[Any]:
        """The input, and also the last step of a series if that leaves a doubt."""
        source, information = self.GetInputAlgorithm(), self.GetInputInformation()
        yield self.present_input()
        times: Any = information.Get(Pipeline.TIME_STEPS()) or ()
        if len(times) > 1 and doubt(self.present_input()):
            has_time = information.Has(Pipeline.UPDATE_TIME_STEP())
            now = information.Get(Pipeline.UPDATE_TIME_STEP()) if has_time else times[0]
            source.UpdateTimeStep(times[-1])
            yield self.present_input()
            source.UpdateTimeStep(now)

    def keywords(self, warn: Callable[[str], object] = lambda _: None) -> dict[str, Any]:
        """The function's keywords. A property that the panel hides is left out."""
        found = {}
        for one in self.properties:
            value, keyword = self.values[one.name], keyword_of(one.name, self.parameters)
            conditions = one.conditions
            if not conditions or any(self.values[name] in conditions[name] for name in conditions):
                if one.is_unset_box(value):
                    value = self.values[one.name] = bounds_of(self.present_input()) or value
                self._values_in_use[one.name] = value
            elif value in (one.default, self._values_in_use[one.name]) or self._is_filled_in(one):
                continue
            elif not keyword_of(switch := next(iter(conditions)), self.parameters):
                # The function has no such switch, and would use the value.
                state = "on" if conditions[switch] == [1] else "off"
                warn(
                    f"{one.name} is {value}, which has no effect. To use it, turn {switch} {state}."
                )
                continue
            if keyword and value is not None:
                found[keyword] = one.in_words(value)
            elif value != one.default and one.name in _FOR_VTKS_FILTER:
                warn(f"{one.name} has no effect in Halvix's Python plugin. Use the compiled one.")
        return found | self.fixed

    def _is_filled_in(self, one: Property) -> bool:
        """Whether the property is a box that ParaView has filled with the input's bounds."""
        if not one.is_box:
            return False
        value = self.values[one.name]
        if is_filled := one.is_unset_box(value) or bounds_of(self.present_input()) in (None, value):
            self._values_in_use[one.name] = value
        return is_filled

    def FillInputPortInformation(self, _port: int, information: Any) -> int:  # noqa: N802
        information.Set(self.INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject")
        information.Append(self.INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet")
        return 1

    def FillOutputPortInformation(self, port: int, information: Any) -> int:  # noqa: N802
        information.Set(vtkDataObject.DATA_TYPE_NAME(), "vtkTable" if port else "vtkDataObject")
        return 1

    def RequestDataObject(self, _request: Any, inputs: Any, outputs: Any) -> int:  # noqa: N802
        wanted, present = self.empty_output(_data_in(inputs[0])), _data_in(outputs)
        if present is None or present.GetClassName() != wanted.GetClassName():
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), wanted)
        return 1

    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:  # noqa: N802
        # The update will report what is wrong.
        with suppress(HalvixError):
            if _processes() == 1:
                self.announce(outputs.GetInformationObject(0))
        return 1

    def RequestUpdateExtent(self, _request: Any, inputs: Any, _outputs: Any) -> int:  # noqa: N802
        information = inputs[0].GetInformationObject(0)
        if _processes() == 1:
            information.Set(Pipeline.UPDATE_PIECE_NUMBER(), 0)
            information.Set(Pipeline.UPDATE_NUMBER_OF_PIECES(), 1)
        if information.Has(Pipeline.WHOLE_EXTENT()):
            information.Set(Pipeline.UPDATE_EXTENT(), information.Get(Pipeline.WHOLE_EXTENT()), 6)
        return 1

    def _report_progress(self, fraction: float) -> None:
        self.UpdateProgress(fraction)
        if self.GetAbortExecute():
            raise _AbortedError

    def _result_for(self, data: Any) -> Any:
        if (count := _processes()) > 1:
            raise BadInputError(
                f"Halvix's Python plugin runs in one process, and ParaView has {count}. Start it "
                "without MPI, or use Halvix's compiled plugin."
            )
        warnings: list[str] = []
        keywords, original = self.keywords(warnings.append), self.present_input()
        choice = Choice.of("The chosen array", keywords.get("array"))
        if choice.name and self.avoids_averages(original, choice, keywords):
            data, keywords["array"] = original, choice.name
        self._cache.original_version = version_of(original)
        self._cache._warn_in_paraview = warnings.append
        try:
            function = type(self).function
            result = function(data, **keywords, cache=self._cache, progress=self._report_progress)
        finally:
            if not self.values["KeepOnDevice"]:
                self._cache.clear()
        for message in warnings:
            if self.repeats_warnings or message not in self._last_warnings:
                self._tell("Warning", message)
        self._last_warnings = warnings
        return result

    def RequestData(self, _request: Any, inputs: Any, outputs: Any) -> int:  # noqa: N802
        data, output, asked = (
            _data_in(inputs[0]),
            _data_in(outputs),
            outputs.GetInformationObject(0),
        )
        is_image, has_failed = output.IsA("vtkImageData"), True
        try:
            # A streaming writer gets all that is no image as its first piece.
            if is_image or asked.Get(Pipeline.UPDATE_PIECE_NUMBER()) <= 0 or _processes() > 1:
                result = self._result_for(data)
                for port, made in enumerate(result if self.has_table else [result]):
                    vtkDataObject.GetData(outputs, port).ShallowCopy(made)
            has_failed = False
        except (HalvixError, MemoryError, TypeError) as error:
            self._tell("Error", str(error))
            add_empty_structure(data, output)
        except _AbortedError:
            self.SetAbortExecute(0)
        if is_image and has_elements(output):
            self._image_arrays = arrays_like(output)
            if advice := self.differs_from_announcement(asked, output):
                self._tell("Warning", advice)
        elif is_image and _processes() == 1:
            fill_announced_image(asked, output, self._image_arrays or arrays_like(data), has_failed)
            add_announced_scalars(asked, output)
        make_empty_leaves_safe(output)
        # After a 0, views go on showing the last result, and writers of a series never end.
        return 1
