<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixPointNormals" label="Halvix Point Normals"
                       class="vtkHalvixPointNormals" post_creation="AdaptToParaView">
      <Documentation short_help="Gives each point of a scan its normal, on the GPU."
                     long_help="Gives each point of a scan its normal, on GPUs or on the CPU.">
        Fits a plane to each point's nearest neighbours, and gives the point arrays Normals and
        Curvature. It needs no cells. The blocks of a composite dataset are one cloud.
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
        <IntRangeDomain name="range" min="3" max="128"/>
        <Documentation>
          The number of points that each plane is fitted to, the point itself included. More give
          smoother normals, and blur edges. Raise it where scan lines lie far apart.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Orientation" command="SetOrientation"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Consistent" value="0"/>
          <Entry text="Viewpoint" value="1"/>
          <Entry text="Direction" value="2"/>
        </EnumerationDomain>
        <Documentation>
          Consistent turns the normals of each connected surface the same way: outwards if it is
          closed, and else upwards. For a single scan, Viewpoint is surer and quicker.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Viewpoint" command="SetViewpoint"
                            number_of_elements="3" default_values="0 0 0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Orientation" value="1"/>
        </Hints>
        <Documentation>
          The scanner's position, towards which the normals point.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Direction" command="SetDirection"
                            number_of_elements="3" default_values="0 0 1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Orientation" value="2"/>
        </Hints>
        <Documentation>
          The normals point along this vector.
        </Documentation>
      </DoubleVectorProperty>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Point Clouds" icon=":/Halvix/PointNormals.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
