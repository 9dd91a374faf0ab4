<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixFillHoles" label="Halvix Fill Holes"
                       class="vtkHalvixFillHoles" post_creation="AdaptToParaView">
      <Documentation short_help="Fills the holes of maps, photographs and volumes, on the GPU."
                     long_help="Fills the holes of a map, a photograph or a volume smoothly, on GPUs or on the CPU.">
        Holes are NaN, infinity, a marker, hidden samples such as the no-data cells of a GeoTIFF,
        and those that vtkValidPointMask marks. No known value changes, and the array keeps its
        type. The array Filled is 1 where a hole was filled.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" child_match="any">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
          <DataType value="vtkStructuredGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field"/>
        <Documentation>
          The grid. A curvilinear one is filled by index. The blocks of a composite dataset are
          filled apart.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="Field" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          The point or cell array to fill, with any number of components.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Method" command="SetMethod"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Harmonic" value="0"/>
          <Entry text="Biharmonic" value="1"/>
        </EnumerationDomain>
        <Documentation>
          Harmonic stays within the values round each hole. Biharmonic continues slopes and ridges
          into it.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Layers" command="SetLayers"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Fill each plane across Z from its own values alone, as for the depths of an ocean.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseMissingValue" command="SetUseMissingValue"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Fill the samples that hold one value too. With several components, all must hold it.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MissingValue" command="SetMissingValue"
                            number_of_elements="1" default_values="-9999">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseMissingValue" value="1"/>
        </Hints>
        <Documentation>
          The value that stands for "no data".
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="Mask" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values="1">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          Not zero where further samples are to be replaced. It lies beside Field.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="KeepOpenGaps" command="SetKeepOpenGaps"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Leave the holes that touch the border, such as a map's collar.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="MaximumHoleSize" command="SetMaximumHoleSize"
                         number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          Leave the holes that have more samples than this. 0 fills all.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Periodic" command="SetPeriodic"
                         number_of_elements="3" default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          For X, Y and Z: 1 if the last sample neighbours the first, as for the longitude of a world
          map.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="RepeatedLastPlane" command="SetRepeatedLastPlane"
                         number_of_elements="3" default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          For each periodic axis: 1 if its last plane repeats the first, as in a map that holds both
          0 and 360 degrees.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance"
                            number_of_elements="1" default_values="1e-6" panel_visibility="advanced">
        <Documentation>
          The error is below 100 times this, relative to the range of the values round the holes.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Holes">
        <Property name="UseMissingValue"/>
        <Property name="MissingValue"/>
        <Property name="Mask"/>
        <Property name="KeepOpenGaps"/>
      </PropertyGroup>

      <PropertyGroup label="Periodic in X, Y, Z (1 for yes)">
        <Property name="Periodic"/>
        <Property name="RepeatedLastPlane"/>
      </PropertyGroup>
      <PropertyGroup label="Largest Hole in Samples (0 for any)">
        <Property name="MaximumHoleSize"/>
      </PropertyGroup>
      <PropertyGroup label="Fill Each Z Plane by Itself">
        <Property name="Layers"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Fields" icon=":/Halvix/FillHoles.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
