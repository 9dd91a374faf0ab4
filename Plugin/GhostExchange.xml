<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <HalvixFilterProxy name="HalvixGhostExchange" label="Halvix Ghost Exchange"
                       class="vtkHalvixGhostExchange" post_creation="AdaptToParaView">
      <Documentation short_help="Moves values between particles and their ghosts."
                     long_help="Copies point arrays from particles to their ghosts, or merges the ghosts back into them, on GPUs or on the CPU.">
        Takes the output of Halvix Particle Ghosts after other filters have changed or added point
        arrays, and moves values along the same links, with no new search. It can also remove the
        ghosts, for filters and writers that would count them.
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
          Particles with ghosts. None may have been removed or reordered since they were made.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="Operation" command="SetOperation"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Refresh" value="0"/>
          <Entry text="Sum" value="1"/>
          <Entry text="Minimum" value="2"/>
          <Entry text="Maximum" value="3"/>
        </EnumerationDomain>
        <Documentation>
          Refresh copies owners to ghosts. The others first merge the ghosts into their owner, in a
          fixed order. Choose the arrays for Sum: it adds up masses and ordinary id arrays too.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AllArrays" command="SetAllArrays"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Exchange all point arrays but the links and the ghost flags.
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
          The point arrays to exchange while All Arrays is off. The others pass as they are.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="RemoveGhosts" command="SetRemoveGhosts"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Return the owned particles alone.
        </Documentation>
      </IntVectorProperty>

@EXECUTION_PROPERTIES@
      <Hints>
        <ShowInMenu category="Halvix Particles" icon=":/Halvix/GhostExchange.svg"/>
      </Hints>
    </HalvixFilterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
