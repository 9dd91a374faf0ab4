      <IntVectorProperty name="UseBox" command="SetUseBox"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Take the domain from Box, and not from the particles' bounds. Periodic axes need it.
        </Documentation>
      </IntVectorProperty>

      <!-- Python takes a value that equals the default as not given, so that is one nobody gives. -->
      <DoubleVectorProperty name="Box" command="SetBox" number_of_elements="6"
                            default_values="0 -1 0 -1 0 -1">
        <HalvixBoxDomain name="bounds" mode="normal">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </HalvixBoxDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Min"/>
            <ComponentLabel component="1" label="Max"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          The domain in world units, with a row for each of X, Y and Z. On a periodic axis give the
          simulation's own faces: the particles' bounds are a little smaller.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Tilt" command="SetTilt" number_of_elements="3"
                            default_values="0 0 0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="xy"/>
            <ComponentLabel component="1" label="xz"/>
            <ComponentLabel component="2" label="yz"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          The lengths xy, xz and yz of a tilted cell, as LAMMPS defines them. The cell starts at Box's low
          corner, and has the edges (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Periodic" command="SetPeriodic" number_of_elements="3"
                         default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          For X, Y and Z: 1 if the domain repeats. Positions are wrapped into Box, so it needs Use Box.
        </Documentation>
      </IntVectorProperty>
