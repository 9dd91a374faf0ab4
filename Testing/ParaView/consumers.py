# SPDX-License-Identifier: BSD-3-Clause
"""ParaView's own filters and writers, found in its proxy definitions and applied as in the GUI."""

from functools import cache

from paraview import make_name_valid, servermanager, simple
from paraview.servermanager import vtkSMPropertyHelper, vtkSMUncheckedPropertyHelper

SKIPPED = {
    # Parts of views and of other filters, which move data between processes.
    "ClientServerMoveData",
    "MPIMoveData",
    "ReductionFilter",
    # Abstract bases.
    "PointInterpolator",
    "SPHInterpolator",
    # It writes what a view shows.
    "XMLPVAnimationWriter",
    # It reads the freed arrays of its previous input, so luck decides whether it crashes.
    "Histogram2D",
}

# Where the defaults would take seconds. A dot leads into the proxy that a property holds.
SETTINGS = {
    "AdaptiveResampleToImage": {"SamplingDimensions": [5] * 3},
    "GaussianResampling": {"SampleDimensions": [5] * 3},
    "PlotOverLine": {"Resolution": [10]},
    "PointVolumeInterpolator": {"Source.Resolution": [4] * 3},
    "ResampleToImage": {"SamplingDimensions": [5] * 3},
    "SPHVolumeInterpolator": {"Source.Resolution": [4] * 3},
    "StreamTracer": {"Source.Resolution": [5]},
}


def manager():
    return servermanager.ProxyManager().SMProxyManager


def each(iterator, item):
    iterator.UnRegister(None)
    iterator.Begin()
    while not iterator.IsAtEnd():
        yield item(iterator)
        iterator.Next()


def inputs_of(proxy):
    """The names of the inputs that the GUI asks for, the main one first."""
    found = each(proxy.NewPropertyIterator(), lambda at: (at.GetKey(), at.GetProperty()))
    names = [
        name
        for name, candidate in found
        if candidate.IsA("vtkSMInputProperty")
        and not candidate.FindDomain("vtkSMProxyListDomain")
        and not (candidate.GetHints() and candidate.GetHints().FindNestedElementByName("Optional"))
    ]
    return sorted(names, key=lambda name: name not in ("Input", "SourceDataArrays"))


def fits(port, source):
    vtkSMUncheckedPropertyHelper(port).Set(source.SMProxy, 0)
    result = port.IsInDomains() > 0
    port.ClearUncheckedElements()
    return result


def is_flat_image(source):
    data = source.GetClientSideObject().GetOutputDataObject(0)
    return data.IsA("vtkImageData") and data.GetDataDimension() < 3


@cache
def side_inputs():
    sources = simple.Line(Resolution=3), simple.IDSelectionSource(FieldType="POINT", IDs=[0, 1])
    for source in sources:
        source.UpdatePipeline()
    return sources


class Consumer:
    def __init__(self, prototype):
        self.prototype = prototype
        self.is_writer = prototype.GetXMLGroup() == "writers"
        label = prototype.GetXMLName() if self.is_writer else prototype.GetXMLLabel()
        self.name = make_name_valid(label)
        self.inputs = inputs_of(prototype)

    def accepts(self, source):
        # It reads past the end of any flat image, so luck decides what it gives.
        if self.name == "SliceWithPlane" and is_flat_image(source):
            return False
        return fits(self.prototype.GetProperty(self.inputs[0]), source)

    def connect(self, source):
        """Writers write into the current folder."""
        proxy = manager().NewProxy(self.prototype.GetXMLGroup(), self.prototype.GetXMLName())
        proxy.UnRegister(None)
        controller = servermanager.vtkSMParaViewPipelineController()
        controller.PreInitializeProxy(proxy)
        vtkSMPropertyHelper(proxy, self.inputs[0]).Set(source.SMProxy, 0)
        for name in self.inputs[1:]:
            port = proxy.GetProperty(name)
            if other := next((s for s in (*side_inputs(), source) if fits(port, s)), None):
                vtkSMPropertyHelper(port).Set(other.SMProxy, 0)
        if self.is_writer:
            hint = proxy.GetHints().FindNestedElementByName("WriterFactory")
            suffix = hint.GetAttribute("extensions").split()[0]
            vtkSMPropertyHelper(proxy, "FileName").Set(f"./written.{suffix}")
        controller.PostInitializeProxy(proxy)
        for path, values in SETTINGS.get(self.name, {}).items():
            holder, _, name = path.rpartition(".")
            owner = vtkSMPropertyHelper(proxy, holder).GetAsProxy() if holder else proxy
            for index, value in enumerate(values):
                owner.GetProperty(name).SetElement(index, value)
            owner.UpdateVTKObjects()
        return proxy

    def update(self, proxy, time):
        """The numbers of points and cells of each output."""
        if self.is_writer and time is not None:
            for name in ("WriteTimeSteps", "WriteAllTimeSteps"):
                if proxy.GetProperty(name):
                    vtkSMPropertyHelper(proxy, name).Set(1)
        proxy.UpdateVTKObjects()
        proxy.UpdatePipeline(*(() if time is None else (time,)))
        ports = range(0 if self.is_writer else proxy.GetNumberOfOutputPorts())
        outputs = map(proxy.GetDataInformation, ports)
        return [[output.GetNumberOfPoints(), output.GetNumberOfCells()] for output in outputs]


@cache
def stock_consumers():
    consumers = []
    for group in ("filters", "writers"):
        definitions = manager().GetProxyDefinitionManager().NewSingleGroupIterator(group)
        definitions.UnRegister(None)
        definitions.InitTraversal()
        while not definitions.IsDoneWithTraversal():
            if not definitions.GetProxyName().startswith("Halvix"):
                prototype = manager().GetPrototypeProxy(group, definitions.GetProxyName())
                consumers.append(Consumer(prototype))
            definitions.GoToNextItem()
    return [consumer for consumer in consumers if consumer.inputs and consumer.name not in SKIPPED]
