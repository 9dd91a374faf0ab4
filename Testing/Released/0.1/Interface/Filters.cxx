#include "Expect.h"
#include "Parts.h"

#include <vtkHalvixContour.h>
#include <vtkHalvixFieldRelaxation.h>
#include <vtkHalvixFilter.h>
#include <vtkHalvixGhostExchange.h>
#include <vtkHalvixParticleFilter.h>
#include <vtkHalvixParticleGhosts.h>
#include <vtkHalvixParticlesToGrid.h>
#include <vtkHalvixPointSmoother.h>

#include <vtkNew.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>

// These use `filter`, whose class is F. A getter may become const, so only its type is fixed.
#define PROPERTY(Name, Type, usual, other)                                                         \
  hasMethod<F, void(Type)>(&F::Set##Name);                                                         \
  static_assert(std::is_same_v<decltype(filter->Get##Name()), Type>);                              \
  EXPECT(filter->Get##Name() == (usual));                                                          \
  filter->Set##Name(other);                                                                        \
  EXPECT(filter->Get##Name() == (other))

#define SHORTCUT(Name, Method, value)                                                              \
  hasMethod<F, void()>(&F::Method);                                                                \
  filter->Method();                                                                                \
  EXPECT(filter->Get##Name() == (value))

#define CHOICE(Name, Text, value) SHORTCUT(Name, Set##Name##To##Text, value)

#define SWITCH(Name, usual)                                                                        \
  PROPERTY(Name, bool, usual, !(usual));                                                           \
  SHORTCUT(Name, Name##On, true);                                                                  \
  SHORTCUT(Name, Name##Off, false);                                                                \
  SHORTCUT(Name, Name##On, true)

namespace released
{
namespace
{

template <class T>
bool holds(const T* values, std::initializer_list<T> expected)
{
  return std::equal(expected.begin(), expected.end(), values);
}

template <class F, class Base>
void useClass(F* filter, const char* name)
{
  static_assert(std::is_convertible_v<F*, Base*>);
  hasFunction<F*(vtkObjectBase*)>(&F::SafeDownCast);
  hasMethod<F, void(std::ostream&, vtkIndent)>(&F::PrintSelf);
  EXPECT(filter->IsA(name) && F::IsTypeOf(name) && F::SafeDownCast(filter) == filter);
  F* another = filter->NewInstance();
  EXPECT(std::strcmp(another->GetClassName(), filter->GetClassName()) == 0);
  another->Delete();
}

/// A list of names has no getter, but each change modifies the filter.
template <class F>
void useNames(F* filter, void (F::*add)(const char*), void (F::*clear)())
{
  const vtkMTimeType empty = filter->GetMTime();
  (filter->*add)("name");
  const vtkMTimeType filled = filter->GetMTime();
  (filter->*clear)();
  EXPECT(empty < filled && filled < filter->GetMTime());
}

void useFilter(vtkHalvixFilter* filter)
{
  using F = vtkHalvixFilter;
  useClass<F, vtkDataObjectAlgorithm>(filter, "vtkHalvixFilter");
  static_assert(countUp<F::Backends>(F::AUTO, F::CUDA, F::CPU));
  PROPERTY(Backend, int, F::AUTO, F::CPU);
  CHOICE(Backend, Auto, F::AUTO);
  CHOICE(Backend, CUDA, F::CUDA);
  CHOICE(Backend, CPU, F::CPU);
  PROPERTY(Partitions, int, 0, 2);
  PROPERTY(MemoryLimit, int, 0, 64);
  SWITCH(KeepOnDevice, true);

  hasMethod<F, void(int)>(&F::AddDevice);
  hasMethod<F, void()>(&F::ClearDevices);
  hasMethod<F, int() const>(&F::GetNumberOfDevices);
  hasMethod<F, int(int) const>(&F::GetDevice);
  filter->AddDevice(3);
  EXPECT(filter->GetNumberOfDevices() == 1 && filter->GetDevice(0) == 3);
  filter->ClearDevices();
  EXPECT(filter->GetNumberOfDevices() == 0);

  hasMethod<F, void(vtkMultiProcessController*)>(&F::SetController);
  hasMethod<F, vtkMultiProcessController*() const>(&F::GetController);
  filter->SetController(nullptr);
  EXPECT(!filter->GetController());

  static_assert(std::is_same_v<decltype(filter->GetPeakDeviceBytes()), vtkTypeInt64>);
  EXPECT(filter->GetPeakDeviceBytes() == 0);
  hasMethod<F, void()>(&F::Modified);
  hasMethod<F, int(vtkInformation*, int)>(&F::ModifyRequest);
  hasMethod<F,
    int(vtkInformation*, vtkInformationVector**, vtkInformationVector*, int, vtkMTimeType*)>(
    &F::ComputePipelineMTime);
}

void useParticleFilter(vtkHalvixParticleFilter* filter)
{
  using F = vtkHalvixParticleFilter;
  useClass<F, vtkHalvixFilter>(filter, "vtkHalvixParticleFilter");
  useFilter(filter);
  SWITCH(UseBox, false);

  hasMethod<F, void(double, double, double, double, double, double)>(&F::SetBox);
  hasMethod<F, void(const double*)>(&F::SetBox);
  hasMethod<F, const double*() const>(&F::GetBox);
  EXPECT(holds<double>(filter->GetBox(), { 0, 1, 0, 1, 0, 1 }));
  filter->SetBox(1, 2, 3, 4, 5, 6);
  EXPECT(holds<double>(filter->GetBox(), { 1, 2, 3, 4, 5, 6 }));

  hasMethod<F, void(int, int, int)>(&F::SetPeriodic);
  hasMethod<F, void(const int*)>(&F::SetPeriodic);
  hasMethod<F, const int*() const>(&F::GetPeriodic);
  EXPECT(holds(filter->GetPeriodic(), { 0, 0, 0 }));
  filter->SetPeriodic(1, 1, 0);
  EXPECT(holds(filter->GetPeriodic(), { 1, 1, 0 }));
}

void useIsovalues(vtkHalvixContour* filter)
{
  using F = vtkHalvixContour;
  hasMethod<F, void(int, double)>(&F::SetValue);
  hasMethod<F, double(int)>(&F::GetValue);
  hasMethod<F, double*()>(&F::GetValues);
  hasMethod<F, void(double*)>(&F::GetValues);
  hasMethod<F, void(int)>(&F::SetNumberOfContours);
  hasMethod<F, vtkIdType()>(&F::GetNumberOfContours);
  hasMethod<F, void(int, double*)>(&F::GenerateValues);
  hasMethod<F, void(int, double, double)>(&F::GenerateValues);
  EXPECT(filter->GetNumberOfContours() == 1 && filter->GetValue(0) == 0);
  filter->GenerateValues(3, 1, 5);
  EXPECT(holds<double>(filter->GetValues(), { 1, 3, 5 }));
  filter->SetNumberOfContours(1);
  filter->SetValue(0, 7);
  EXPECT(filter->GetNumberOfContours() == 1 && filter->GetValue(0) == 7);
}

void useContourFilter()
{
  using F = vtkHalvixContour;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixFilter>(filter, "vtkHalvixContour");
  useFilter(filter);
  useIsovalues(filter);
  PROPERTY(Component, int, 0, 1);
  SWITCH(ComputeNormals, true);
  SWITCH(ComputeGradients, false);
  SWITCH(ComputeScalars, true);
  SWITCH(InterpolateAttributes, true);
  PROPERTY(OutputPointsPrecision, int, F::DEFAULT_PRECISION, F::DOUBLE_PRECISION);
  SWITCH(UseMissingValue, false);
  PROPERTY(MissingValue, double, -9999, 0.1);
  SWITCH(CloseBorders, false);
  SWITCH(GenerateGlobalIds, false);
  SWITCH(WideConnectivity, false);
  SWITCH(GenerateTriangles, true);
  hasMethod<F, void(vtkIncrementalPointLocator*)>(&F::SetLocator);
  hasMethod<F, vtkIncrementalPointLocator*() const>(&F::GetLocator);
  EXPECT(!filter->GetLocator());
  hasMethod<F, vtkMTimeType()>(&F::GetMTime);
  hasMethod<F, vtkPolyData*()>(&F::GetOutput);
}

void useRelaxationFilter()
{
  using F = vtkHalvixFieldRelaxation;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixFilter>(filter, "vtkHalvixFieldRelaxation");
  useFilter(filter);
  static_assert(countUp<F::Arrays>(F::FIELD_ARRAY, F::SOURCE_ARRAY, F::CONDUCTIVITY_ARRAY,
    F::COEFFICIENTS_ARRAY, F::MASK_ARRAY, F::DOMAIN_ARRAY));
  static_assert(countUp<F::Equations>(F::DIFFUSION, F::STENCIL));
  static_assert(countUp<F::FixedSamples>(
    F::FIXED_AUTOMATIC, F::FIXED_KNOWN, F::FIXED_BORDER, F::FIXED_MASK, F::FIXED_NONE));
  static_assert(countUp<F::Methods>(F::METHOD_AUTOMATIC, F::JACOBI, F::MULTIGRID));
  static_assert(countUp<F::Decompositions>(F::DECOMPOSITION_AUTOMATIC, F::SLABS, F::BLOCKS));
  PROPERTY(Equation, int, F::DIFFUSION, F::STENCIL);
  CHOICE(Equation, Diffusion, F::DIFFUSION);
  CHOICE(Equation, Stencil, F::STENCIL);
  PROPERTY(Fixed, int, F::FIXED_AUTOMATIC, F::FIXED_NONE);
  CHOICE(Fixed, Automatic, F::FIXED_AUTOMATIC);
  CHOICE(Fixed, Known, F::FIXED_KNOWN);
  CHOICE(Fixed, Border, F::FIXED_BORDER);
  CHOICE(Fixed, Mask, F::FIXED_MASK);
  CHOICE(Fixed, None, F::FIXED_NONE);
  SWITCH(UseMissingValue, false);
  PROPERTY(MissingValue, double, -9999, 0.1);
  SWITCH(KeepOpenGaps, false);
  SWITCH(GenerateFilledMask, false);
  PROPERTY(Method, int, F::METHOD_AUTOMATIC, F::MULTIGRID);
  CHOICE(Method, Automatic, F::METHOD_AUTOMATIC);
  CHOICE(Method, Jacobi, F::JACOBI);
  CHOICE(Method, Multigrid, F::MULTIGRID);
  PROPERTY(Weight, double, 1, 0.1);
  PROPERTY(MaximumIterations, int, 1000, 5);
  PROPERTY(Tolerance, double, 1e-6, 0.1);
  PROPERTY(Decomposition, int, F::DECOMPOSITION_AUTOMATIC, F::BLOCKS);
  CHOICE(Decomposition, Automatic, F::DECOMPOSITION_AUTOMATIC);
  CHOICE(Decomposition, Slabs, F::SLABS);
  CHOICE(Decomposition, Blocks, F::BLOCKS);

  hasMethod<F, void(int, int, int)>(&F::SetPeriodic);
  hasMethod<F, void(const int*)>(&F::SetPeriodic);
  hasMethod<F, int*()>(&F::GetPeriodic);
  EXPECT(holds(filter->GetPeriodic(), { 0, 0, 0 }));
  filter->SetPeriodic(1, 1, 0);
  EXPECT(holds(filter->GetPeriodic(), { 1, 1, 0 }));
  hasMethod<F, vtkImageData*()>(&F::GetOutput);
}

void useSmootherFilter()
{
  using F = vtkHalvixPointSmoother;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixFilter>(filter, "vtkHalvixPointSmoother");
  useFilter(filter);
  static_assert(countUp<F::Arrays>(F::PINNED_ARRAY));
  static_assert(countUp<F::Weightings>(F::GAUSSIAN, F::REGULARIZED));
  PROPERTY(Iterations, int, 75, 5);
  PROPERTY(Lambda, double, 0.63, 0.1);
  PROPERTY(Mu, double, -0.64, -0.1);
  PROPERTY(Neighbors, int, 40, 5);
  PROPERTY(EllipseRatio, double, 0.65, 0.1);
  PROPERTY(Weights, int, F::GAUSSIAN, F::REGULARIZED);
  CHOICE(Weights, Gaussian, F::GAUSSIAN);
  CHOICE(Weights, Regularized, F::REGULARIZED);
  PROPERTY(MaximumDisplacement, double, 0, 0.1);
  SWITCH(GenerateDisplacement, false);
  SWITCH(GenerateGraph, false);
  hasMethod<F, vtkPointSet*()>(&F::GetOutput);
}

void useGhostsFilter()
{
  using F = vtkHalvixParticleGhosts;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixParticleFilter>(filter, "vtkHalvixParticleGhosts");
  useParticleFilter(filter);
  static_assert(countUp<F::Decompositions>(F::BALANCED, F::UNIFORM));
  static_assert(countUp<F::OutsideRules>(F::OUTSIDE_KEEP, F::OUTSIDE_REMOVE, F::OUTSIDE_ERROR));
  PROPERTY(GhostWidth, double, 0, 0.1);
  PROPERTY(Decomposition, int, F::BALANCED, F::UNIFORM);
  CHOICE(Decomposition, Balanced, F::BALANCED);
  CHOICE(Decomposition, Uniform, F::UNIFORM);
  PROPERTY(BlocksPerProcess, int, 1, 5);
  PROPERTY(OutsideParticles, int, F::OUTSIDE_KEEP, F::OUTSIDE_ERROR);
  CHOICE(OutsideParticles, Keep, F::OUTSIDE_KEEP);
  CHOICE(OutsideParticles, Remove, F::OUTSIDE_REMOVE);
  CHOICE(OutsideParticles, Error, F::OUTSIDE_ERROR);
  SWITCH(AllArrays, true);
  useNames<F>(filter, &F::AddGhostArray, &F::ClearGhostArrays);
  hasMethod<F, vtkPolyData*()>(&F::GetOutput);
}

void useExchangeFilter()
{
  using F = vtkHalvixGhostExchange;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixFilter>(filter, "vtkHalvixGhostExchange");
  useFilter(filter);
  static_assert(countUp<F::Operations>(F::REFRESH, F::SUM, F::MINIMUM, F::MAXIMUM));
  PROPERTY(Operation, int, F::REFRESH, F::SUM);
  CHOICE(Operation, Refresh, F::REFRESH);
  CHOICE(Operation, Sum, F::SUM);
  CHOICE(Operation, Minimum, F::MINIMUM);
  CHOICE(Operation, Maximum, F::MAXIMUM);
  SWITCH(AllArrays, true);
  SWITCH(RemoveGhosts, false);
  useNames<F>(filter, &F::AddArray, &F::ClearArrays);
  hasMethod<F, vtkPolyData*()>(&F::GetOutput);
}

void useGridFilter()
{
  using F = vtkHalvixParticlesToGrid;
  const vtkNew<F> filter;
  useClass<F, vtkHalvixParticleFilter>(filter, "vtkHalvixParticlesToGrid");
  useParticleFilter(filter);
  static_assert(countUp<F::InputArrays>(F::MASS_ARRAY));
  PROPERTY(Radius, double, 0, 0.1);
  SWITCH(AllArrays, true);
  useNames<F>(filter, &F::AddArray, &F::ClearArrays);

  hasMethod<F, void(int, int, int)>(&F::SetDimensions);
  hasMethod<F, void(const int*)>(&F::SetDimensions);
  hasMethod<F, const int*() const>(&F::GetDimensions);
  EXPECT(holds(filter->GetDimensions(), { 100, 100, 100 }));
  filter->SetDimensions(2, 3, 4);
  EXPECT(holds(filter->GetDimensions(), { 2, 3, 4 }));
  hasMethod<F, vtkImageData*()>(&F::GetOutput);
}

} // namespace

void useFilters()
{
  useContourFilter();
  useRelaxationFilter();
  useSmootherFilter();
  useGhostsFilter();
  useExchangeFilter();
  useGridFilter();
}

} // namespace released
