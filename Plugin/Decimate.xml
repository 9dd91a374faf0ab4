<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixDecimate" label="Halvix Decimate"
                       class="vtkHalvixDecimate" post_creation="AdaptToParaView">
      <Documentation short_help="Reduces the number of triangles of a surface, on the GPU."
                     long_help="Reduces the number of triangles of a surface, on GPUs or on the CPU.">
        Collapses the edges whose loss changes the shape least. Parts, handles, borders and the
        edges where labels meet are kept, and no triangle flips. Polygons are cut into triangles
        first.
      </Documentation>

@SURFACE_INPUT@
      <DoubleVectorProperty name="TargetReduction" command="SetTargetReduction"
                            number_of_elements="1" default_values="0.9">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>
          The fraction of the triangles to remove. 0.9 leaves a tenth.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MaximumError" command="SetMaximumError"
                            number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Stop before the surface moves further than this distance, in the input's units. 0 sets no
          limit.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="KeepLabels" command="SetKeepLabels"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Keep the outlines of blocks, of a texture's charts, and of the regions that a cell array of
          whole numbers marks, such as materials.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Limit (0 for none)">
        <Property name="MaximumError"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/Decimate.svg"/>
        <RepresentationType view="RenderView" type="Halvix Surface"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
