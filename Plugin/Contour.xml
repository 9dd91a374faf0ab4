<ServerManagerConfiguration>
  <!-- Names and labels follow ParaView's Contour, so that scripts and states can swap the two. -->
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixContour" label="Halvix Contour"
                       class="vtkHalvixContour" post_creation="AdaptToParaView">
      <Documentation short_help="Isosurfaces and isolines, on the GPU."
                     long_help="Isosurfaces and isolines of grids and meshes, on GPUs or on the CPU.">
        Gives the surfaces, or for flat data the lines, on which an array has the chosen values.
        Grids, and meshes of linear cells or polyhedra, run on Halvix's kernels. Other datasets go
        to VTK's own filter. The field array HalvixBackend says where the result was computed.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkHyperTreeGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field"/>
        <Documentation>The dataset to contour.</Documentation>
      </InputProperty>

      <StringVectorProperty name="SelectInputScalars" label="Contour By"
                            command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" animateable="0">
        <HalvixScalarsDomain name="array_list" attribute_type="Scalars"
                             input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          The array to contour. A cell array is averaged to the points first.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Component" command="SetComponent" number_of_elements="1"
                         default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="SelectInputScalars" index="4" number_of_components="1"
                                   inverse="1"/>
        </Hints>
        <Documentation>The component of the array to contour, from 0.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ComputeNormals" command="SetComputeNormals" number_of_elements="1"
                         default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give the point array Normals, for smooth shading. They point towards lower values, or
          with Inside Out towards higher ones.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ComputeGradients" command="SetComputeGradients"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give the point array Gradients, in the array's units per unit of length.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ComputeScalars" command="SetComputeScalars" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Give each point's isovalue, under the array's name.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="InterpolateAttributes" command="SetInterpolateAttributes"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Interpolate the other point arrays, and copy the cell arrays.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="OutputPointsPrecision" command="SetOutputPointsPrecision"
                         number_of_elements="1" default_values="2" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Single" value="0"/>
          <Entry text="Double" value="1"/>
          <Entry text="Same as input" value="2"/>
        </EnumerationDomain>
        <Documentation>
          The precision of the output's points. For an image, "Same as input" is single, unless
          that cannot resolve a thousandth of its spacing.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="CloseBorders" command="SetCloseBorders" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Cap the surface on the input's outer faces, so that it bounds a solid.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="InsideOut" command="SetInsideOut" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          The inside is below the isovalue, as for a signed distance. This turns the normals, the
          winding and the caps.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AvoidSamples" command="SetAvoidSamples" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Keep vertices off the samples. No triangle then has zero area, and the surface is still
          manifold after it was saved as STL and read again.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="JoinBlocks" command="SetJoinBlocks" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Contour the conforming blocks of a composite dataset as parts of one, with no cracks
          from a cell array and no caps between them.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseMissingValue" command="SetUseMissingValue" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Leave out the cells that touch a no-data marker.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MissingValue" command="SetMissingValue" number_of_elements="1"
                            default_values="-9999" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseMissingValue" value="1"/>
        </Hints>
        <Documentation>The no-data marker. It is treated like NaN.</Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="GenerateGlobalIds" command="SetGenerateGlobalIds"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give the point array GlobalIds. A point on a seam between ranks has one id on both sides.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="WideConnectivity" command="SetWideConnectivity"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Store the cells with 64-bit point numbers, also where 32 bits would do. Turning this off
          saves time and memory, but ParaView's Subdivide, Loop Subdivision and Compute Connected
          Surface Properties then go wrong.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="GenerateTriangles" command="SetGenerateTriangles"
                         number_of_elements="1" default_values="1" panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>If it is off, meshes go to VTK's filter, which gives polygons.</Documentation>
      </IntVectorProperty>

      <ProxyProperty name="Locator" label="Point Merge Method" command="SetLocator"
                     panel_visibility="never">
        <ProxyListDomain name="proxy_list">
          <Proxy group="incremental_point_locators" name="MergePoints"/>
          <Proxy group="incremental_point_locators" name="IncrementalOctreeMergePoints"/>
          <Proxy group="incremental_point_locators" name="NonMergingPointLocator"/>
        </ProxyListDomain>
        <Documentation>Passed to VTK's filter where that is used.</Documentation>
      </ProxyProperty>

      <IntVectorProperty name="FastMode" command="SetFastMode" number_of_elements="1"
                         default_values="0" panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>Passed to VTK's filter where that is used.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="HTGStrategy3D" label="Contour strategy (3D)"
                         command="SetHTGStrategy3D" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Use Voxels" value="0"/>
          <Entry text="Use Decomposed Polyhedra" value="1"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="InputDataTypeDecorator" mode="visibility"
                                   name="vtkHyperTreeGrid"/>
        </Hints>
        <Documentation>
          How VTK's filter treats the cells of a hypertree grid. Polyhedra are slower, and better
          where levels meet. ParaView 5.11 has only voxels.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseImplicitArraysHTG" label="Reduce Output Memory Usage"
                         command="SetUseImplicitArraysHTG" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="InputDataTypeDecorator" mode="visibility"
                                   name="vtkHyperTreeGrid"/>
        </Hints>
        <Documentation>
          For a hypertree grid, store each isovalue once, and not at each point. It has no effect in
          ParaView 5.11.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="ContourValues" label="Isosurfaces" command="SetValue"
                            set_number_command="SetNumberOfContours" repeat_command="1"
                            use_index="1" number_of_elements="0" number_of_elements_per_command="1"
                            animateable="1">
        <HalvixIsovalueDomain name="scalar_range">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="SelectInputScalars" function="ArraySelection"/>
            <Property name="Component" function="ComponentSelection"/>
          </RequiredProperties>
        </HalvixIsovalueDomain>
        <Documentation>The values to contour at, in the array's units.</Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Isosurfaces">
        <Property name="ContourValues"/>
      </PropertyGroup>
      <PropertyGroup label="A Solid, to Print or Measure">
        <Property name="CloseBorders"/>
        <Property name="InsideOut"/>
        <Property name="AvoidSamples"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/Contour.svg"/>
        <RepresentationType view="RenderView" type="Halvix Surface"/>
        <Visibility replace_input="2"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
