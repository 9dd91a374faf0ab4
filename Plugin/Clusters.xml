<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixClusters" label="Halvix Clusters"
                       class="vtkHalvixClusters" post_creation="AdaptToParaView">
      <Documentation short_help="Finds groups of nearby particles, on the GPU."
                     long_help="Finds halos, droplets and other groups of particles by friends of friends, across ranks and periodic faces, on GPUs or on the CPU.">
        Particles within the linking length belong together. ClusterId numbers the clusters by falling
        size. The second output is a table of their sizes, masses and centres.
      </Documentation>

      <OutputPort name="Particles" index="0"/>
      <OutputPort name="Table" index="1"/>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="point" optional="1"/>
        <Documentation>
          The particles: the points of any dataset, with or without cells. All blocks form one set.
        </Documentation>
      </InputProperty>

      <DoubleVectorProperty name="LinkingLength" command="SetLinkingLength" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Particles at most this far apart belong together. 0 is a fifth of the mean spacing, as for the
          halos of cosmology. The field array LinkingLength gives what was used.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="MinimumSize" command="SetMinimumSize" number_of_elements="1"
                            default_values="1">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          Clusters with fewer particles get the id -1, and no row in the table.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="RemoveSmall" command="SetRemoveSmall" number_of_elements="1"
                            default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Drop the particles of clusters below Minimum Size. The rest come out as vertices.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Mass" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="0">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>The particles' masses. They give the table's Mass, and weight its Center. None is 1.</Documentation>
      </StringVectorProperty>

@DOMAIN_PROPERTIES@
      <PropertyGroup label="Clusters (length 0: automatic)">
        <Property name="LinkingLength"/>
        <Property name="MinimumSize"/>
        <Property name="RemoveSmall"/>
        <Property name="Mass"/>
      </PropertyGroup>

      <PropertyGroup label="Domain (periodic axes need a box)">
        <Property name="UseBox"/>
        <Property name="Box"/>
        <Property name="Tilt"/>
      </PropertyGroup>

      <PropertyGroup label="Periodic in X, Y, Z (1 for yes)">
        <Property name="Periodic"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Particles" icon=":/Halvix/Clusters.svg"/>
        <View type="None" port="1"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
