<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixPointSmoother" label="Halvix Point Smoother"
                       class="vtkHalvixPointSmoother" post_creation="AdaptToParaView">
      <Documentation short_help="Removes noise from a scanned point set, on the GPU."
                     long_help="Removes noise from a scanned point set, on GPUs or on the CPU.">
        Moves each point towards the surface that its neighbours lie on, by Taubin's steps on the
        elliptic Gabriel graph. It needs neither a mesh nor normals, and does not use the input's
        cells. Points also slide along the surface. Coincident points move together, and the blocks
        of a composite dataset are one cloud.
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

      <IntVectorProperty name="Iterations" command="SetIterations"
                         number_of_elements="1" default_values="75">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          More remove more noise, and more fine detail. Each is a step of Lambda and then one of Mu.
          0 changes nothing.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Lambda" command="SetLambda"
                            number_of_elements="1" default_values="0.63">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>
          The part of the way to the mean of its neighbours that a point goes in the first step.
          Above 0.7 the steps amplify noise.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Mu" command="SetMu"
                            number_of_elements="1" default_values="-0.64">
        <DoubleRangeDomain name="range" min="-1" max="0"/>
        <Documentation>
          The same for the second step, which undoes the shrinking of the first. Keep it just below
          minus Lambda. 0 gives plain Laplacian smoothing, which shrinks.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Weights" command="SetWeights"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Gaussian" value="0"/>
          <Entry text="Regularized" value="1"/>
        </EnumerationDomain>
        <Documentation>
          How a point's neighbours count. Gaussian keeps the size. Regularized evens out the spacing,
          and shrinks: a sphere of several thousand points by 2% to 3% in 75 iterations.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Neighbors" command="SetNeighbors"
                         number_of_elements="1" default_values="40">
        <IntRangeDomain name="range" min="1" max="128"/>
        <Documentation>
          How many of the nearest points are candidates for a point's edges. On a surface, 7 to 9 of 40
          remain. Raise it where scan lines lie far apart.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="EllipseRatio" command="SetEllipseRatio"
                            number_of_elements="1" default_values="0.65">
        <DoubleRangeDomain name="range" min="0.01" max="1"/>
        <Documentation>
          An edge is dropped if a point lies in the ellipsoid about it, which is this many times as
          wide as it is long. 1 gives the Gabriel graph. Less keeps more edges, and smooths more.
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

      <IntVectorProperty name="GenerateGraph" command="SetGenerateGraph"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give a line from each point to each of its neighbours, in place of the input's cells.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Steps">
        <Property name="Iterations"/>
        <Property name="Lambda"/>
        <Property name="Mu"/>
        <Property name="Weights"/>
      </PropertyGroup>

      <PropertyGroup label="Graph">
        <Property name="Neighbors"/>
        <Property name="EllipseRatio"/>
      </PropertyGroup>

      <PropertyGroup label="Limits (0 for none)">
        <Property name="MaximumDisplacement"/>
        <Property name="Pinned"/>
      </PropertyGroup>

      <PropertyGroup label="Output">
        <Property name="GenerateDisplacement"/>
        <Property name="GenerateGraph"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Point Clouds" icon=":/Halvix/PointSmoother.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
