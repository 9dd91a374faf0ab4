<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixEffectiveConductivity" label="Halvix Effective Conductivity"
                       class="vtkHalvixEffectiveConductivity" post_creation="AdaptToParaView">
      <Documentation short_help="Finds the effective conductivity and tortuosity of a sample, on the GPU."
                     long_help="Finds the effective conductivity or diffusivity and the tortuosity factor of a sample of voxels, on GPUs or on the CPU.">
        Holds the sample's two outer faces at the potentials 0 and 1, and finds the steady flow
        between them. The first output is the image with the arrays Potential and Flux. The second
        is a table of the results.
      </Documentation>

      <OutputPort name="Image" index="0"/>
      <OutputPort name="Table" index="1"/>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" child_match="any">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field"/>
        <Documentation>
          The 2D or 3D image. The blocks of a composite dataset are samples of their own.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="Material" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          A point or cell array of labels or of conductivities. Each value is one voxel.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Labels" command="AddLabel" clean_command="ClearLabels"
                            repeat_command="1" number_of_elements_per_command="1">
        <Documentation>
          The labels that conduct. Others insulate. With none listed, Material is the conductivity.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Conductivities" command="AddConductivity" clean_command="ClearConductivities"
                            repeat_command="1" number_of_elements_per_command="1">
        <Documentation>
          One for each of Labels, in the same order. For the tortuosity of one phase, give 1.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Axis" command="SetAxis"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="X" value="0"/>
          <Entry text="Y" value="1"/>
          <Entry text="Z" value="2"/>
          <Entry text="All" value="3"/>
        </EnumerationDomain>
        <Documentation>
          The image's axis along which the flow goes. All solves for each in turn.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Sides" command="SetSides"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Insulated" value="0"/>
          <Entry text="Periodic" value="1"/>
        </EnumerationDomain>
        <Documentation>
          Whether nothing flows through the other faces, or what leaves through one enters through
          its opposite.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance"
                            number_of_elements="1" default_values="1e-5" panel_visibility="advanced">
        <Documentation>
          The solver stops when the flux through all planes across the axis agrees to this share.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="UseMissingValue" command="SetUseMissingValue"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Treat the voxels that hold one value as having no data. Like NaN, they insulate.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MissingValue" command="SetMissingValue"
                            number_of_elements="1" default_values="-9999" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseMissingValue" value="1"/>
        </Hints>
        <Documentation>
          The value that stands for "no data".
        </Documentation>
      </DoubleVectorProperty>

      <!-- ParaView shows no label beside a list, so each has a group. -->
      <PropertyGroup label="Labels That Conduct (none: Material is the conductivity)">
        <Property name="Labels"/>
      </PropertyGroup>

      <PropertyGroup label="Their Conductivities">
        <Property name="Conductivities"/>
      </PropertyGroup>

      <PropertyGroup label="Flow">
        <Property name="Axis"/>
        <Property name="Sides"/>
        <Property name="Tolerance"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Fields" icon=":/Halvix/EffectiveConductivity.svg"/>
        <View type="SpreadSheetView" port="1"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
