<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixNeighbors" label="Halvix Neighbors"
                       class="vtkHalvixNeighbors" post_creation="AdaptToParaView">
      <Documentation short_help="Counts each particle's neighbours, on the GPU."
                     long_help="Gives neighbour counts, number densities, distances and the radial distribution, across ranks and periodic faces, on GPUs or on the CPU.">
        Adds NeighborCount and NumberDensity to the particles, and on request NeighborDistance. The second
        output is the table of the radial distribution.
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

      <DoubleVectorProperty name="Radius" command="SetRadius" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Particles at most this far apart are neighbours. 0 is twice the median distance to the nearest
          distinct particle. The field array Radius gives what was used.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Nearest" command="SetNearest" number_of_elements="1"
                            default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          If not 0, NeighborDistance is the distance to that many-th nearest other particle, up to 128.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Bins" command="SetBins" number_of_elements="1"
                            default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          If not 0, the table has the radial distribution up to Radius, in this many bins: R, Pairs and G.
        </Documentation>
      </IntVectorProperty>

@DOMAIN_PROPERTIES@
      <PropertyGroup label="Counts (radius 0: automatic)">
        <Property name="Radius"/>
      </PropertyGroup>

      <PropertyGroup label="Distance to the n-th Nearest (0: off)">
        <Property name="Nearest"/>
      </PropertyGroup>

      <PropertyGroup label="Radial Distribution (0: off)">
        <Property name="Bins"/>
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
        <ShowInMenu category="Halvix Particles" icon=":/Halvix/Neighbors.svg"/>
        <View type="None" port="1"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
