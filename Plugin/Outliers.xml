<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixOutliers" label="Halvix Outliers"
                       class="vtkHalvixOutliers" post_creation="AdaptToParaView">
      <Documentation short_help="Finds or removes the stray points of a scan, on the GPU."
                     long_help="Finds or removes the stray points of a scan, on GPUs or on the CPU.">
        A point is an outlier if it lies much further from its nearest neighbours than the others
        do, or if it is not finite. The field array OutlierCount gives their number. The blocks of a
        composite dataset are one cloud.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPointSet"/>
        </DataTypeDomain>
        <Documentation>The points. Their cells and arrays are passed on.</Documentation>
      </InputProperty>

      <IntVectorProperty name="Neighbors" command="SetNeighbors"
                         number_of_elements="1" default_values="20">
        <IntRangeDomain name="range" min="1" max="128"/>
        <Documentation>
          The number of nearest points whose mean distance is taken. Raise it to find larger clumps of stray points.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Deviations" command="SetDeviations"
                            number_of_elements="1" default_values="2">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          A point is an outlier if its mean distance exceeds the cloud's by this many standard
          deviations. Fewer remove more points.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Remove" command="SetRemove"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Drop the outliers and their cells. Off, all points stay, and get the arrays Outlier and
          MeanDistance.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Threshold (lower finds more)">
        <Property name="Deviations"/>
      </PropertyGroup>
      <PropertyGroup label="Remove Outliers, or Only Mark Them">
        <Property name="Remove"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Point Clouds" icon=":/Halvix/Outliers.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
