# SPDX-License-Identifier: BSD-3-Clause
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar, overload

from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from ._calls import Cache as Cache
from ._calls import Execution as Execution
from ._calls import Report as Report
from ._calls import last_report as last_report
from ._process import release_memory as release_memory
from .errors import BadInputError as BadInputError
from .errors import DeviceError as DeviceError
from .errors import HalvixError as HalvixError
from .errors import HalvixWarning as HalvixWarning
from .errors import NoDeviceError as NoDeviceError
from .errors import OutOfDeviceMemoryError as OutOfDeviceMemoryError
from .errors import OutOfHostMemoryError as OutOfHostMemoryError

__version__: str

class _Dataset(Protocol):
    def GetDataObjectType(self) -> int: ...  # noqa: N802

class _DLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...

_T = TypeVar("_T")
_ArrayT = TypeVar("_ArrayT", bound=_DLPack)
_DatasetT = TypeVar("_DatasetT", bound=_Dataset)

# NumPy's arrays come first, since results need not have the element type of the input.
_NumPy: TypeAlias = NDArray[Any] | Sequence[Any]
_Values: TypeAlias = _DLPack | ArrayLike
_Name: TypeAlias = str | Sequence[str]
_Numbers: TypeAlias = float | Sequence[float] | _DLPack
_Switches: TypeAlias = bool | Sequence[int] | _DLPack
_Box: TypeAlias = Sequence[Sequence[float]] | Sequence[float] | _DLPack

class _Mesh(NamedTuple, Generic[_T]):
    vertices: _T
    faces: _T
    normals: _T | Any
    values: _T

class Surface(_Mesh[_T]):
    gradients: _T | Any

class Outliers(NamedTuple, Generic[_T]):
    is_outlier: _T
    mean_distances: _T

class Normals(NamedTuple, Generic[_T]):
    normals: _T
    curvatures: _T

class Denoised(NamedTuple, Generic[_T]):
    points: _T
    noise: float

class Neighbors(NamedTuple, Generic[_T]):
    distances: _T
    indices: _T

class Relaxed(NamedTuple, Generic[_T]):
    values: _T
    filled: _T
    converged: bool
    iterations: int
    residual: float
    history: list[float]

class Grid(NamedTuple, Generic[_T]):
    density: _T
    averages: dict[str, _T]
    reached: _T
    origin: tuple[float, ...]
    spacing: tuple[float, ...]
    radius: float
    directions: tuple[tuple[float, ...], ...]

class _Contour(Execution, total=False):
    missing_value: float | None
    close_borders: bool
    inside_out: bool
    avoid_samples: bool
    normals: bool
    gradients: bool
    precision: Literal["auto", "single", "double"]
    wide_connectivity: bool | None

class _ContourArray(_Contour, total=False):
    spacing: _Numbers | None
    origin: _Numbers | None
    mask: _Values | None

class _ContourDataset(_Contour, total=False):
    array: _Name | None
    component: int | None
    scalars: bool
    interpolate_attributes: bool
    global_ids: bool
    join_blocks: bool

@overload
def contour(
    volume: _Dataset, level: _Numbers | None = None, **options: Unpack[_ContourDataset]
) -> Any: ...
@overload
def contour(
    volume: _NumPy, level: _Numbers | None = None, **options: Unpack[_ContourArray]
) -> Surface[NDArray[Any]]: ...
@overload
def contour(
    volume: _ArrayT, level: _Numbers | None = None, **options: Unpack[_ContourArray]
) -> Surface[_ArrayT]: ...

class _MeshPair(NamedTuple, Generic[_T]):
    vertices: _T
    faces: _T

class Mesh(_MeshPair[_T]):
    normals: _T | None
    vertex_sources: _T | None
    face_sources: _T | None
    vertex_parts: _T | None
    face_parts: _T | None
    boundary_labels: _T | None

_Columns: TypeAlias = dict[str, NDArray[Any]]
_TableT = TypeVar("_TableT")

class Parts(NamedTuple, Generic[_T, _TableT]):
    surface: _T
    table: _TableT

class _Parts(Execution, total=False):
    keep_largest: int
    min_area: float
    stitch_borders: bool

@overload
def surface_parts(
    surface: _Dataset | Parts[Any, Any], **options: Unpack[_Parts]
) -> Parts[Any, Any]: ...
@overload
def surface_parts(
    surface: Surface[_T] | Mesh[_T], **options: Unpack[_Parts]
) -> Parts[Mesh[_T], _Columns]: ...
@overload
def surface_parts(
    surface: _NumPy, faces: ArrayLike, **options: Unpack[_Parts]
) -> Parts[Mesh[NDArray[Any]], _Columns]: ...
@overload
def surface_parts(
    surface: _ArrayT, faces: _DLPack, **options: Unpack[_Parts]
) -> Parts[Mesh[_ArrayT], _Columns]: ...

class Derivatives(NamedTuple, Generic[_T]):
    gradient: _T | None
    divergence: _T | None
    vorticity: _T | None
    q_criterion: _T | None

class _Gradient(Execution, total=False):
    spacing: _Numbers | None
    vectors: bool | None
    gradient: bool
    divergence: bool
    vorticity: bool
    q_criterion: bool
    missing_value: float | None
    array: Any
    result_array_name: str
    divergence_array_name: str
    vorticity_array_name: str
    q_criterion_array_name: str

@overload
def gradient(field: _Dataset, **options: Unpack[_Gradient]) -> Any: ...
@overload
def gradient(field: _NumPy, **options: Unpack[_Gradient]) -> Derivatives[NDArray[Any]]: ...
@overload
def gradient(field: _ArrayT, **options: Unpack[_Gradient]) -> Derivatives[_ArrayT]: ...

class _Labels(Execution, total=False):
    spacing: _Numbers | None
    origin: _Numbers | None
    labels: ArrayLike
    background: int
    iterations: int
    split_by_label: bool
    wide_connectivity: bool | None
    array: Any

@overload
def label_surfaces(image: _Dataset, **options: Unpack[_Labels]) -> Parts[Any, Any]: ...
@overload
def label_surfaces(
    image: _NumPy, **options: Unpack[_Labels]
) -> Parts[Mesh[NDArray[Any]], _Columns]: ...
@overload
def label_surfaces(
    image: _ArrayT, **options: Unpack[_Labels]
) -> Parts[Mesh[_ArrayT], _Columns]: ...

class Filled(NamedTuple, Generic[_T]):
    values: _T
    filled: _T
    holes: int

class _Holes(Execution, total=False):
    method: Literal["harmonic", "biharmonic"]
    mask: _Values | _Name | None
    missing_value: float | None
    spacing: _Numbers | None
    coordinates: Sequence[_Values] | None
    channel_axis: int | None
    layers: bool
    periodic: _Switches
    repeated_last_plane: _Switches
    keep_open_gaps: bool
    max_hole_size: int
    tolerance: float
    array: _Name | None

@overload
def fill_holes(field: _DatasetT, **options: Unpack[_Holes]) -> _DatasetT: ...
@overload
def fill_holes(
    field: _NumPy, *, full_output: Literal[False] = False, **options: Unpack[_Holes]
) -> NDArray[Any]: ...
@overload
def fill_holes(
    field: _NumPy, *, full_output: Literal[True], **options: Unpack[_Holes]
) -> Filled[NDArray[Any]]: ...
@overload
def fill_holes(
    field: _ArrayT, *, full_output: Literal[False] = False, **options: Unpack[_Holes]
) -> _ArrayT: ...
@overload
def fill_holes(
    field: _ArrayT, *, full_output: Literal[True], **options: Unpack[_Holes]
) -> Filled[_ArrayT]: ...

class Conduction(NamedTuple, Generic[_T, _TableT]):
    fields: _T
    table: _TableT

class _Conduction(Execution, total=False):
    labels: ArrayLike
    conductivities: ArrayLike | Mapping[Any, float]
    axis: int | Literal["x", "y", "z", "all"] | None
    sides: Literal["insulated", "periodic"]
    spacing: _Numbers | None
    tolerance: float
    missing_value: float | None
    array: _Name | None

@overload
def effective_conductivity(
    material: _DatasetT, **options: Unpack[_Conduction]
) -> Conduction[_DatasetT, Any]: ...
@overload
def effective_conductivity(
    material: _NumPy, **options: Unpack[_Conduction]
) -> Conduction[dict[str, NDArray[Any]], _Columns]: ...
@overload
def effective_conductivity(
    material: _ArrayT, **options: Unpack[_Conduction]
) -> Conduction[dict[str, _ArrayT], _Columns]: ...

class _SmoothSurface(Execution, total=False):
    iterations: int
    pass_band: float
    smooth_borders: bool
    stitch_borders: bool
    normals: bool

@overload
def smooth_surface(
    surface: _Dataset | Parts[Any, Any], **options: Unpack[_SmoothSurface]
) -> Any: ...
@overload
def smooth_surface(
    surface: Surface[_T] | Mesh[_T], **options: Unpack[_SmoothSurface]
) -> Mesh[_T]: ...
@overload
def smooth_surface(
    surface: _NumPy, faces: ArrayLike, **options: Unpack[_SmoothSurface]
) -> Mesh[NDArray[Any]]: ...
@overload
def smooth_surface(
    surface: _ArrayT, faces: _DLPack, **options: Unpack[_SmoothSurface]
) -> Mesh[_ArrayT]: ...

class _Decimate(Execution, total=False):
    target_reduction: float
    max_error: float
    keep_labels: bool
    stitch_borders: bool
    normals: bool

@overload
def decimate(surface: _Dataset | Parts[Any, Any], **options: Unpack[_Decimate]) -> Any: ...
@overload
def decimate(surface: Surface[_T] | Mesh[_T], **options: Unpack[_Decimate]) -> Mesh[_T]: ...
@overload
def decimate(
    surface: _NumPy, faces: ArrayLike, **options: Unpack[_Decimate]
) -> Mesh[NDArray[Any]]: ...
@overload
def decimate(surface: _ArrayT, faces: _DLPack, **options: Unpack[_Decimate]) -> Mesh[_ArrayT]: ...

class _Smooth(Execution, total=False):
    iterations: int
    lambda_: float
    mu: float
    weights: Literal["gaussian", "regularized"]
    neighbors: int
    ellipse_ratio: float
    max_displacement: float

class _SmoothArray(_Smooth, total=False):
    pinned: _Values | None

class _SmoothDataset(_Smooth, total=False):
    pinned: _Name | None
    graph: bool
    displacement: bool

@overload
def smooth_points(points: _Dataset, **options: Unpack[_SmoothDataset]) -> Any: ...
@overload
def smooth_points(
    points: _NumPy, *, graph: Literal[False] = False, **options: Unpack[_SmoothArray]
) -> NDArray[Any]: ...
@overload
def smooth_points(
    points: _NumPy, *, graph: Literal[True], **options: Unpack[_SmoothArray]
) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def smooth_points(
    points: _ArrayT, *, graph: Literal[False] = False, **options: Unpack[_SmoothArray]
) -> _ArrayT: ...
@overload
def smooth_points(
    points: _ArrayT, *, graph: Literal[True], **options: Unpack[_SmoothArray]
) -> tuple[_ArrayT, _ArrayT]: ...

class _Outliers(Execution, total=False):
    neighbors: int
    deviations: float

@overload
def remove_outliers(
    points: _Dataset, *, remove: bool = True, **options: Unpack[_Outliers]
) -> Any: ...
@overload
def remove_outliers(
    points: _NumPy, *, remove: Literal[True] = True, **options: Unpack[_Outliers]
) -> NDArray[Any]: ...
@overload
def remove_outliers(
    points: _NumPy, *, remove: Literal[False], **options: Unpack[_Outliers]
) -> Outliers[NDArray[Any]]: ...
@overload
def remove_outliers(
    points: _ArrayT, *, remove: Literal[True] = True, **options: Unpack[_Outliers]
) -> _ArrayT: ...
@overload
def remove_outliers(
    points: _ArrayT, *, remove: Literal[False], **options: Unpack[_Outliers]
) -> Outliers[_ArrayT]: ...

class _Normals(Execution, total=False):
    neighbors: int
    orientation: Literal["consistent", "viewpoint", "direction"] | None
    viewpoint: _Numbers | None
    direction: _Numbers | None

@overload
def point_normals(points: _Dataset, **options: Unpack[_Normals]) -> Any: ...
@overload
def point_normals(points: _NumPy, **options: Unpack[_Normals]) -> Normals[NDArray[Any]]: ...
@overload
def point_normals(points: _ArrayT, **options: Unpack[_Normals]) -> Normals[_ArrayT]: ...

class _Denoise(Execution, total=False):
    noise: float
    max_displacement: float

class _DenoiseArray(_Denoise, total=False):
    pinned: _Values | None

class _DenoiseDataset(_Denoise, total=False):
    pinned: _Name | None
    displacement: bool

@overload
def denoise(points: _Dataset, **options: Unpack[_DenoiseDataset]) -> Any: ...
@overload
def denoise(points: _NumPy, **options: Unpack[_DenoiseArray]) -> Denoised[NDArray[Any]]: ...
@overload
def denoise(points: _ArrayT, **options: Unpack[_DenoiseArray]) -> Denoised[_ArrayT]: ...

class _Relax(Execution, total=False):
    equation: Literal["diffusion", "stencil"] | None
    fixed: Literal["auto", "known", "border", "mask", "none"]
    periodic: _Switches
    repeated_last_plane: _Switches
    missing_value: float | None
    keep_open_gaps: bool
    method: Literal["auto", "multigrid", "jacobi"]
    weight: float
    max_iterations: int
    tolerance: float
    decomposition: Literal["auto", "slabs", "blocks"]

class _RelaxArray(_Relax, total=False):
    spacing: _Numbers | None
    channel_axis: int | None
    source: _Values | None
    conductivity: _Values | None
    coefficients: _Values | None
    mask: _Values | None
    domain: _Values | None

class _RelaxDataset(_Relax, total=False):
    array: _Name | None
    source: _Name | None
    conductivity: _Name | None
    coefficients: _Name | None
    mask: _Name | None
    domain: _Name | None
    fill_hidden_samples: bool
    filled_mask: bool

@overload
def relax(field: _DatasetT, **options: Unpack[_RelaxDataset]) -> _DatasetT: ...
@overload
def relax(
    field: _NumPy, *, full_output: Literal[False] = False, **options: Unpack[_RelaxArray]
) -> NDArray[Any]: ...
@overload
def relax(
    field: _NumPy, *, full_output: Literal[True], **options: Unpack[_RelaxArray]
) -> Relaxed[NDArray[Any]]: ...
@overload
def relax(
    field: _ArrayT, *, full_output: Literal[False] = False, **options: Unpack[_RelaxArray]
) -> _ArrayT: ...
@overload
def relax(
    field: _ArrayT, *, full_output: Literal[True], **options: Unpack[_RelaxArray]
) -> Relaxed[_ArrayT]: ...

class _Domain(Execution, total=False):
    box: _Box | None
    periodic: _Switches
    tilt: _Numbers | None

class _Counting(_Domain, total=False):
    nearest: int
    bins: int

class NeighborCounts(NamedTuple, Generic[_ArrayT]):
    counts: _ArrayT
    densities: _ArrayT
    distances: _ArrayT | None
    table: dict[str, NDArray[Any]]
    radius: float

@overload
def count_neighbors(
    points: _DatasetT, radius: float = 0.0, **options: Unpack[_Counting]
) -> tuple[_DatasetT, Any]: ...
@overload
def count_neighbors(
    points: _NumPy, radius: float = 0.0, **options: Unpack[_Counting]
) -> NeighborCounts[NDArray[Any]]: ...
@overload
def count_neighbors(
    points: _ArrayT, radius: float = 0.0, **options: Unpack[_Counting]
) -> NeighborCounts[_ArrayT]: ...

class _Clustering(_Domain, total=False):
    min_size: int

class _ClusteringArray(_Clustering, total=False):
    mass: _Values | None

class _ClusteringDataset(_Clustering, total=False):
    mass: _Name | float | None
    remove_small: bool

class Clusters(NamedTuple, Generic[_ArrayT]):
    ids: _ArrayT
    sizes: _ArrayT
    table: dict[str, _ArrayT]
    linking_length: float

@overload
def find_clusters(
    points: _Dataset, linking_length: float = 0.0, **options: Unpack[_ClusteringDataset]
) -> tuple[Any, Any]: ...
@overload
def find_clusters(
    points: _NumPy, linking_length: float = 0.0, **options: Unpack[_ClusteringArray]
) -> Clusters[NDArray[Any]]: ...
@overload
def find_clusters(
    points: _ArrayT, linking_length: float = 0.0, **options: Unpack[_ClusteringArray]
) -> Clusters[_ArrayT]: ...

class _Deposit(_Domain, total=False):
    spacing: float
    radius: float
    weighting: Literal["mass", "volume"]
    conserve_mass: bool
    repeat_periodic_face: bool
    covered: _Box | None
    may_be_flat: _Switches
    double_density: bool

class _DepositArray(_Deposit, total=False):
    mass: _Values | None
    radius_array: _Values | None
    arrays: Mapping[str, _Values] | None

class _DepositDataset(_Deposit, total=False):
    mass: _Name | None
    radius_array: _Name | None
    arrays: Sequence[str] | None

@overload
def particles_to_grid(
    points: _Dataset, shape: int | Sequence[int] = 100, **options: Unpack[_DepositDataset]
) -> Any: ...
@overload
def particles_to_grid(
    points: _NumPy, shape: int | Sequence[int] = 100, **options: Unpack[_DepositArray]
) -> Grid[NDArray[Any]]: ...
@overload
def particles_to_grid(
    points: _ArrayT, shape: int | Sequence[int] = 100, **options: Unpack[_DepositArray]
) -> Grid[_ArrayT]: ...
@overload
def nearest_neighbors(points: _DatasetT, k: int, **options: Unpack[Execution]) -> _DatasetT: ...
@overload
def nearest_neighbors(
    points: _NumPy, k: int, **options: Unpack[Execution]
) -> Neighbors[NDArray[Any]]: ...
@overload
def nearest_neighbors(
    points: _ArrayT, k: int, **options: Unpack[Execution]
) -> Neighbors[_ArrayT]: ...

# Only a package that was built on a VTK with headers has these.
vtkHalvixContour: Any  # noqa: N816
vtkHalvixFieldRelaxation: Any  # noqa: N816
vtkHalvixFilter: Any  # noqa: N816
vtkHalvixGhostExchange: Any  # noqa: N816
vtkHalvixParticleFilter: Any  # noqa: N816
vtkHalvixParticleGhosts: Any  # noqa: N816
vtkHalvixParticlesToGrid: Any  # noqa: N816
vtkHalvixPointSmoother: Any  # noqa: N816
