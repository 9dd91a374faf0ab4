<ServerManagerConfiguration>
  <!-- Names follow ParaView's Gradient, so that scripts can swap the two. -->
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixGradient" label="Halvix Gradient"
                       class="vtkHalvixGradient" post_creation="AdaptToParaView">
      <Documentation short_help="Gradient, vorticity and Q-criterion, on the GPU."
                     long_help="The gradient, divergence, vorticity and Q-criterion of an array, on GPUs or on the CPU.">
        Adds the values of ParaView's Gradient to a grid or a mesh. A Halvix Contour of the
        Q-criterion then shows the vortices of a flow, and takes its input from the GPU.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any-except-field"/>
        <Documentation>The grid or the mesh.</Documentation>
      </InputProperty>

      <StringVectorProperty name="ScalarArray" command="SetInputArrayToProcess" animateable="0"
                            number_of_elements="5" element_types="0 0 0 0 2">
        <ArrayListDomain name="array_list" attribute_type="Scalars" data_type="VTK_DATA_ARRAY"
                         input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          A point or cell array with any number of components, such as a velocity.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeGradient" command="SetComputeGradient"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add the derivatives of each component along x, y and z.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="ResultArrayName" command="SetResultArrayName"
                            number_of_elements="1" default_values="Gradient"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ComputeGradient" value="1"/>
        </Hints>
        <Documentation>The name of that array.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeDivergence" command="SetComputeDivergence"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add the divergence of an array with three components.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="DivergenceArrayName" command="SetDivergenceArrayName"
                            number_of_elements="1" default_values="Divergence"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ComputeDivergence" value="1"/>
        </Hints>
        <Documentation>The name of that array.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeVorticity" command="SetComputeVorticity"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add the curl of an array with three components.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="VorticityArrayName" command="SetVorticityArrayName"
                            number_of_elements="1" default_values="Vorticity"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ComputeVorticity" value="1"/>
        </Hints>
        <Documentation>The name of that array.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeQCriterion" command="SetComputeQCriterion"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add the Q-criterion of a velocity. It is positive where rotation outweighs strain.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="QCriterionArrayName" command="SetQCriterionArrayName"
                            number_of_elements="1" default_values="Q Criterion"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ComputeQCriterion" value="1"/>
        </Hints>
        <Documentation>The name of that array.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="UseMissingValue" command="SetUseMissingValue" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Leave the samples that hold a no-data marker out.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MissingValue" command="SetMissingValue" number_of_elements="1"
                            default_values="-9999" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseMissingValue" value="1"/>
        </Hints>
        <Documentation>The no-data marker. It is treated like NaN.</Documentation>
      </DoubleVectorProperty>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Surfaces" icon=":/Halvix/Gradient.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
