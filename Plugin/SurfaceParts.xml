<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixSurfaceParts" label="Halvix Surface Parts"
                       class="vtkHalvixSurfaceParts" post_creation="AdaptToParaView">
      <Documentation short_help="Numbers, measures and selects the parts of a surface, on the GPU."
                     long_help="Numbers, measures and selects the parts of a surface, on GPUs or on the CPU.">
        Finds the parts that are connected through shared points, and numbers them by falling area
        in the array PartId. The second output is a table of their areas, volumes and centres,
        which a SpreadSheet View can show. A volume is negative for a cavity, and NaN for an open
        part.
      </Documentation>

      <OutputPort name="Surface" index="0"/>
      <OutputPort name="Table" index="1"/>

@SURFACE_INPUT@
      <IntVectorProperty name="KeepLargest" command="SetKeepLargest"
                         number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          How many parts to keep, by area. 0 keeps all.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MinimumArea" command="SetMinimumArea"
                            number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Parts with a smaller area are dropped. 0 keeps all.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Parts to Keep (0 for all)">
        <Property name="KeepLargest"/>
        <Property name="MinimumArea"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/SurfaceParts.svg"/>
        <RepresentationType view="RenderView" type="Halvix Surface" port="0"/>
        <!-- A new spreadsheet would become the active view, and show the next filter as rows. -->
        <View type="None" port="1"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
