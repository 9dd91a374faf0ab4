<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixSmoothSurface" label="Halvix Smooth Surface"
                       class="vtkHalvixSmoothSurface" post_creation="AdaptToParaView">
      <Documentation short_help="Smooths a surface without shrinking it, on the GPU."
                     long_help="Smooths a surface without shrinking it, on GPUs or on the CPU.">
        Taubin's windowed-sinc smoothing along the mesh's edges. It removes steps and noise that are
        a few edges wide, and keeps larger shapes. Only the points and the normals change.
      </Documentation>

@SURFACE_INPUT@
      <IntVectorProperty name="Iterations" command="SetIterations"
                         number_of_elements="1" default_values="20">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          More smooth more, up to what PassBand allows. 0 moves nothing.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="PassBand" command="SetPassBand"
                            number_of_elements="1" default_values="0.1">
        <DoubleRangeDomain name="range" min="0" max="2"/>
        <Documentation>
          Less smooths more. 0.1 is gentle. For a strong effect, take 0.001 with 50 iterations.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="SmoothBorders" command="SetSmoothBorders"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Move the points of borders and lines along those, except where they turn by more than 15
          degrees. Otherwise they stay.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Smoothing (a lower pass band smooths more)">
        <Property name="Iterations"/>
        <Property name="PassBand"/>
      </PropertyGroup>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/SmoothSurface.svg"/>
        <RepresentationType view="RenderView" type="Halvix Surface"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
