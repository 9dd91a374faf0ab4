<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixParticlesToGrid" label="Halvix Particles To Grid"
                       class="vtkHalvixParticlesToGrid" post_creation="AdaptToParaView">
      <Documentation short_help="Sums particles on an image, on the GPU."
                     long_help="Turns particles into density and averaged arrays on an image, the same on any number of ranks, on GPUs or on the CPU.">
        Sums particles on a regular grid with the cubic spline kernel of SPH, across ranks and
        periodic faces. The image has Density, each array as a mass-weighted average, and
        vtkValidPointMask, which is 0 where no particle reaches. It is ready for Halvix Contour or
        volume rendering.
      </Documentation>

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

      <IntVectorProperty name="Dimensions" command="SetDimensions" number_of_elements="3"
                         default_values="100 100 100">
        <IntRangeDomain name="range" min="1 1 1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Spacing" value="0"/>
        </Hints>
        <Documentation>
          Samples from face to face of the box. A flat axis has one. Without Use Box, the box is the
          particles' bounds grown by the radius, so that a fluid's surface closes.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Spacing" command="SetSpacing" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          One step on all axes, in place of Dimensions. Without Use Box, the samples lie at its multiples, so
          the grid holds still through an animation. On a periodic axis it is rounded to divide the period.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Radius" command="SetRadius" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Where the kernel ends, in world units. 0 is twice the larger of the mean particle spacing
          and the grid's. The field array Radius gives what was used.
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="RadiusArray" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2"
                            default_values="1">
        <HalvixScalarsDomain name="array_list" input_domain_name="input_array" none_string="None">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixScalarsDomain>
        <Documentation>A radius for each particle, such as NeighborDistance of Halvix Neighbors.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Weighting" command="SetWeighting" number_of_elements="1"
                            default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Mass" value="0"/>
          <Entry text="Volume" value="1"/>
        </EnumerationDomain>
        <Documentation>
          Volume weights each particle by 1 over its number density at Radius. Density is then about 1 in a
          fluid, whose surface lies at 0.6.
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
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Weighting" value="0"/>
        </Hints>
        <Documentation>The particles' masses. Density is in their unit for each unit of volume. None is 1.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ConserveMass" command="SetConserveMass" number_of_elements="1"
                            default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Make Density times a cell's volume sum to the mass, at any radius. A particle that reaches no
          sample goes to the nearest.
        </Documentation>
      </IntVectorProperty>

@DOMAIN_PROPERTIES@
      <IntVectorProperty name="RepeatPeriodicFace" command="SetRepeatPeriodicFace" number_of_elements="1"
                            default_values="1">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
        </Hints>
        <Documentation>
          On, the last sample of a periodic axis repeats the first. Off, it lies one step earlier, as Halvix
          Field Relaxation and Fourier transforms expect.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AllArrays" command="SetAllArrays"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Put all numeric point arrays on the grid, except ids.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Arrays" command="AddArray" clean_command="ClearArrays"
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
          The point arrays to put on the grid while All Arrays is off.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Grid (a spacing of 0 uses Dimensions)">
        <Property name="Dimensions"/>
        <Property name="Spacing"/>
      </PropertyGroup>

      <PropertyGroup label="Kernel (radius 0: automatic)">
        <Property name="Radius"/>
        <Property name="RadiusArray"/>
        <Property name="Weighting"/>
        <Property name="Mass"/>
        <Property name="ConserveMass"/>
      </PropertyGroup>

      <PropertyGroup label="Domain (periodic axes need a box)">
        <Property name="UseBox"/>
        <Property name="Box"/>
        <Property name="Tilt"/>
      </PropertyGroup>

      <PropertyGroup label="Periodic in X, Y, Z (1 for yes)">
        <Property name="Periodic"/>
        <Property name="RepeatPeriodicFace"/>
      </PropertyGroup>

      <PropertyGroup label="Arrays">
        <Property name="AllArrays"/>
        <Property name="Arrays"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Particles" icon=":/Halvix/ParticlesToGrid.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
