<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixFieldRelaxation" label="Halvix Field Relaxation"
                       class="vtkHalvixFieldRelaxation" post_creation="AdaptToParaView">
      <Documentation short_help="Finds a steady temperature or potential on a grid, on the GPU."
                     long_help="Finds a steady temperature or potential on an image or a rectilinear grid, on GPUs or on the CPU.">
        Keeps the values of the fixed samples, and replaces all others by the steady state between
        them. At its defaults, on a field with no missing value, only the border is fixed. To fill
        holes, use Halvix Fill Holes. To measure a material, use Halvix Effective Conductivity. The
        field arrays Converged, Iterations, Residual and ResidualHistory say how it went.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" child_match="any">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field"/>
        <Documentation>The grid. The blocks of a composite dataset are solved apart.</Documentation>
      </InputProperty>

      <StringVectorProperty name="Field" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          The first guess and the fixed values, which the result replaces. Components are solved one
          by one. The other arrays must be on the points if this one is, and else on the cells.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Fixed" command="SetFixed"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Automatic" value="0"/>
          <Entry text="Known" value="1"/>
          <Entry text="Border" value="2"/>
          <Entry text="Mask" value="3"/>
          <Entry text="None" value="4"/>
        </EnumerationDomain>
        <Documentation>
          The samples that keep their value. Known is all that are not missing. Automatic is Mask if
          one is chosen; else None for Stencil; else Known if any value is missing; else Border. A
          border that is not fixed insulates.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Mask" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="4">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Fixed" values="0 3"/>
        </Hints>
        <Documentation>Not zero where a sample is fixed.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Domain" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="5">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          Not zero inside. Samples outside keep their value, and nothing flows to them. None is the
          whole image.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Equation" command="SetEquation"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Diffusion" value="0"/>
          <Entry text="Stencil" value="1"/>
        </EnumerationDomain>
        <Documentation>
          Diffusion balances the flow between neighbours against the source, with the grid's
          distances. Stencil takes each sample's equation from Coefficients.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Source" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="1">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          The right-hand side. For Diffusion it is what is put in for each unit of volume, such as
          heat in W/m^3. None is 0.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Conductivity" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="2">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Equation" value="0"/>
        </Hints>
        <Documentation>
          How well each sample conducts, such as in W/(m K). Samples with 0 keep their value and
          insulate. None is 1.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Coefficients" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="3">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Equation" value="1"/>
        </Hints>
        <Documentation>
          Five components for a 2D image: south, west, centre, east, north. Seven for a 3D one:
          below, those five, above.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Periodic" command="SetPeriodic" number_of_elements="3"
                         default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          For X, Y and Z: 1 if the last sample neighbours the first. That axis then has no border.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="RepeatedLastPlane" command="SetRepeatedLastPlane"
                         number_of_elements="3" default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          For each periodic axis: 1 if its last plane repeats the first, as in a map that holds both
          0 and 360 degrees, or a periodic image from Halvix Particles To Grid.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="FillHiddenSamples" command="SetFillHiddenSamples"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Fill the samples that are hidden, such as a GeoTIFF's no-data cells, and those that
          vtkValidPointMask marks.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseMissingValue" command="SetUseMissingValue"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Treat one value as "no data", and fill it in. NaN always counts as missing.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MissingValue" command="SetMissingValue"
                            number_of_elements="1" default_values="-9999">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseMissingValue" value="1"/>
        </Hints>
        <Documentation>The value that stands for "no data".</Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="KeepOpenGaps" command="SetKeepOpenGaps"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Leave missing regions that touch the border, such as a map's collar, as they are.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="GenerateFilledMask" command="SetGenerateFilledMask"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give the array Filled, which is 1 where a missing value was replaced.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Method" command="SetMethod"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Automatic" value="0"/>
          <Entry text="Jacobi" value="1"/>
          <Entry text="Multigrid" value="2"/>
        </EnumerationDomain>
        <Hints>
          <!-- It stays in view while it holds a choice that Stencil would refuse. -->
          <PropertyWidgetDecorator type="CompositeDecorator">
            <Expression type="or">
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                       property="Equation" value="0"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                       property="Method" value="2"/>
            </Expression>
          </PropertyWidgetDecorator>
        </Hints>
        <Documentation>
          Multigrid converges in a few iterations at any size, and is what Automatic takes for
          Diffusion. Jacobi runs plain sweeps, and is the only method for Stencil.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Weight" command="SetWeight"
                            number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0.01" max="1"/>
        <Hints>
          <PropertyWidgetDecorator type="CompositeDecorator">
            <Expression type="or">
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                       property="Equation" value="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                       property="Method" value="1"/>
            </Expression>
          </PropertyWidgetDecorator>
        </Hints>
        <Documentation>
          The part of its change that a Jacobi sweep applies. Below 1 it damps the swings between
          neighbours, which a region with no fixed sample needs. Above 1 the sweeps tend to diverge.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="MaximumIterations" command="SetMaximumIterations"
                         number_of_elements="1" default_values="1000">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The most Jacobi sweeps or multigrid iterations. Stopping here short of the tolerance gives
          a warning.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance"
                            number_of_elements="1" default_values="1e-6">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The residual to stop at, relative to the first. Multigrid goes on until its error is also
          below 100 times this, relative to the solution's range. 0 runs exactly Maximum Iterations.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Decomposition" command="SetDecomposition"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Automatic" value="0"/>
          <Entry text="Slabs" value="1"/>
          <Entry text="Blocks" value="2"/>
        </EnumerationDomain>
        <Documentation>
          How several partitions cut the image. Automatic takes slabs unless they would be thin.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Samples That Keep Their Value">
        <Property name="Fixed"/>
        <Property name="Mask"/>
        <Property name="Domain"/>
      </PropertyGroup>

      <PropertyGroup label="What the Others Obey">
        <Property name="Equation"/>
        <Property name="Conductivity"/>
        <Property name="Coefficients"/>
        <Property name="Source"/>
      </PropertyGroup>

      <PropertyGroup label="Periodic in X, Y, Z (1 for yes)">
        <Property name="Periodic"/>
        <Property name="RepeatedLastPlane"/>
      </PropertyGroup>

      <PropertyGroup label="Missing Values (see also Halvix Fill Holes)">
        <Property name="UseMissingValue"/>
        <Property name="MissingValue"/>
        <Property name="FillHiddenSamples"/>
        <Property name="KeepOpenGaps"/>
        <Property name="GenerateFilledMask"/>
      </PropertyGroup>

      <PropertyGroup label="Solver">
        <Property name="Method"/>
        <Property name="Weight"/>
        <Property name="MaximumIterations"/>
        <Property name="Tolerance"/>
        <Property name="Decomposition"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Fields" icon=":/Halvix/FieldRelaxation.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
