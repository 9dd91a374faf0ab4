<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixDenoise" label="Halvix Denoise"
                       class="vtkHalvixDenoise" post_creation="AdaptToParaView">
      <Documentation short_help="Removes noise from a scan and keeps its edges, on the GPU."
                     long_help="Removes noise from a scan and keeps its edges, on GPUs or on the CPU.">
        Estimates the noise and removes about that much. It keeps edges and thin parts, and leaves
        alone what is no surface, such as foliage. The field array Noise gives the estimate. It
        needs neither a mesh nor normals, and the blocks of a composite dataset are one cloud.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPointSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="point_array" attribute_type="point" number_of_components="1"
                          optional="1"/>
        <Documentation>The points. Their cells and arrays are passed on.</Documentation>
      </InputProperty>

      <DoubleVectorProperty name="Noise" command="SetNoise"
                            number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The standard deviation of the noise, in the unit of the coordinates. 0 estimates it.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MaximumDisplacement" command="SetMaximumDisplacement"
                            number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          No point ends further than this from where it began, in the units of the coordinates. 0 sets
          no limit.
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="Pinned" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="0">
        <HalvixScalarsDomain name="array_list" input_domain_name="point_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>
          Where this point array is not zero, the point stays, and still guides its neighbours.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="GenerateDisplacement" command="SetGenerateDisplacement"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give the point array Displacement: the vector from where each point began to where it is.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Noise (0 to estimate)">
        <Property name="Noise"/>
      </PropertyGroup>

      <PropertyGroup label="Limits (0 for none)">
        <Property name="MaximumDisplacement"/>
        <Property name="Pinned"/>
      </PropertyGroup>

      <PropertyGroup label="Output">
        <Property name="GenerateDisplacement"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Point Clouds" icon=":/Halvix/Denoise.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
