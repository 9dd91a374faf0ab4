      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPolyData"/>
        </DataTypeDomain>
        <Documentation>
          The surface. The blocks of a composite dataset, and the pieces of all ranks, are one
          surface.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="StitchBorders" command="SetStitchBorders"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Join border edges that coincide, as where a reader or sharp normals have given each face
          points of its own. Turn it off to keep a crack open.
        </Documentation>
      </IntVectorProperty>
