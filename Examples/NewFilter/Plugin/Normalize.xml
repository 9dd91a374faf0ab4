<!-- SPDX-License-Identifier: BSD-3-Clause -->
<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <!-- AdaptToParaView lets the filter see that its input has not changed, and so keep it. -->
    <SourceProxy name="Normalize" class="vtkNormalize" post_creation="AdaptToParaView">
      <Documentation short_help="Maps a point array to the range from 0 to 1.">
        Adds the point array Normalized, which runs from 0 to Upper over all blocks and ranks.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="point_array" attribute_type="point" number_of_components="1"/>
      </InputProperty>

      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <ArrayListDomain name="arrays" attribute_type="Scalars" input_domain_name="point_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The array to normalize. Values that are not finite stay.</Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Upper" command="SetUpper"
                            number_of_elements="1" default_values="1">
        <Documentation>What the greatest value becomes.</Documentation>
      </DoubleVectorProperty>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
