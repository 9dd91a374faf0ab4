<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixParticleGhosts" label="Halvix Particle Ghosts"
                       class="vtkHalvixParticleGhosts" post_creation="AdaptToParaView">
      <Documentation short_help="Gives each block of particles copies of those around it."
                     long_help="Shares particles out among ranks and blocks, and adds ghosts across their faces and periodic ones, on GPUs or on the CPU.">
        Takes each particle to the block whose box holds it, and gives each block ghosts: copies of
        all particles and their periodic images within GhostWidth of its box. An analysis that
        reaches no further is then right on every block's own particles.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field" optional="1"/>
        <Documentation>
          The particles: the points of any dataset, with or without cells. All blocks form one set.
        </Documentation>
      </InputProperty>

      <!-- The domain replaces the -1. With 0 there, it would replace a 0 given in Python too. -->
      <DoubleVectorProperty name="GhostWidth" command="SetGhostWidth" number_of_elements="1"
                            default_values="-1">
        <HalvixWidthDomain name="bounds" mode="scaled_extent" scale_factor="0.01">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixWidthDomain>
        <Documentation>
          How far ghosts reach beyond a block's box, in world units: at least the reach of whatever
          follows. It starts at 1% of the longest side.
        </Documentation>
      </DoubleVectorProperty>

@DOMAIN_PROPERTIES@
      <IntVectorProperty name="OutsideParticles" command="SetOutsideParticles"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Keep" value="0"/>
          <Entry text="Remove" value="1"/>
          <Entry text="Error" value="2"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
        </Hints>
        <Documentation>
          What becomes of particles beyond a face of Box that is not periodic. Keep puts them in the
          nearest block, and Remove says how many there were.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Decomposition" command="SetDecomposition"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Balanced" value="0"/>
          <Entry text="Uniform" value="1"/>
        </EnumerationDomain>
        <Documentation>
          Balanced cuts the domain into blocks with equal counts of particles. Uniform cuts it into a
          grid of near-cubic boxes.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BlocksPerProcess" command="SetBlocksPerProcess"
                         number_of_elements="1" default_values="1">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          The blocks that each process gives. With more than one, the output is a partitioned dataset.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AllArrays" command="SetAllArrays"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Ghosts carry all arrays. Owned particles always do.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="GhostArrays" command="AddGhostArray" clean_command="ClearGhostArrays"
                            repeat_command="1" number_of_elements_per_command="1"
                            animateable="0">
        <ArrayListDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="AllArrays" value="0"/>
        </Hints>
        <Documentation>
          The arrays that ghosts carry while All Arrays is off. They have zero in the others.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Domain (periodic axes need a box)">
        <Property name="UseBox"/>
        <Property name="Box"/>
        <Property name="Tilt"/>
        <Property name="OutsideParticles"/>
      </PropertyGroup>

      <PropertyGroup label="Periodic in X, Y, Z (1 for yes)">
        <Property name="Periodic"/>
      </PropertyGroup>

      <PropertyGroup label="Blocks">
        <Property name="Decomposition"/>
        <Property name="BlocksPerProcess"/>
      </PropertyGroup>

      <PropertyGroup label="Arrays">
        <Property name="AllArrays"/>
        <Property name="GhostArrays"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Particles" icon=":/Halvix/ParticleGhosts.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
