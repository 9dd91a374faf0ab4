<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixLabelSurfaces" label="Halvix Label Surfaces"
                       class="vtkHalvixLabelSurfaces" post_creation="AdaptToParaView">
      <Documentation short_help="Finds the surfaces of all labels of an image, on the GPU."
                     long_help="Finds the surfaces of all labels of an image, on GPUs or on the CPU.">
        Two labels share their interface, and each label's surface is closed. The cell array
        BoundaryLabels has the label behind each triangle, and then the one in front. The second
        output is a table of the labels' voxels, volumes and areas, which a SpreadSheet View can
        show.
      </Documentation>

      <OutputPort name="Surface" index="0"/>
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
        <Documentation>The image. The blocks of a composite dataset are closed one by one.</Documentation>
      </InputProperty>

      <StringVectorProperty name="LabelArray" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          A point or cell array of whole numbers. Each value is one voxel.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Labels" command="AddLabel" clean_command="ClearLabels"
                            repeat_command="1" number_of_elements_per_command="1">
        <Documentation>
          The labels to keep. Others count as background. With none listed, all are kept.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Background" command="SetBackground"
                            number_of_elements="1" default_values="0">
        <Documentation>
          The label that gets no surface of its own. It also lies around the image.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Iterations" command="SetIterations"
                         number_of_elements="1" default_values="16">
        <IntRangeDomain name="range" min="0" max="100"/>
        <Documentation>
          Of smoothing. No point leaves the cube between its eight voxels. 0 gives the voxels' faces,
          and fewer than about 10 barely smooth.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="SplitByLabel" command="SetSplitByLabel"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give one named block for each label, with its own closed, outward-facing surface.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="WideConnectivity" command="SetWideConnectivity"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Store the cells with 64-bit point numbers, which a few of ParaView's filters need.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Labels to Keep (none: all)">
        <Property name="Labels"/>
      </PropertyGroup>
      <PropertyGroup label="Smoothing (0 keeps the voxels' faces)">
        <Property name="Iterations"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/LabelSurfaces.svg"/>
        <RepresentationType view="RenderView" type="Halvix Surface" port="0"/>
        <Visibility replace_input="2"/>
        <View type="None" port="1"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
