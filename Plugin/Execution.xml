      <!-- The properties of vtkHalvixFilter, which end every filter's panel. -->
      <IntVectorProperty name="Backend" command="SetBackend" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Auto" value="0"/>
          <Entry text="CUDA" value="1"/>
          <Entry text="CPU" value="2"/>
        </EnumerationDomain>
        <Documentation>
          Where the filter runs. Auto takes the quicker of the GPU and the CPU, unless the variable
          HALVIX_BACKEND decides. CUDA never falls back: it fails and says why.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Partitions" command="SetPartitions" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The number of pieces to split each process's work into, dealt round its GPUs. 0 chooses.
          The result is the same for any number, for multigrid to its tolerance.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="MemoryLimit" command="SetMemoryLimit" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The memory, in MiB, that the filter may hold on each GPU. 0 follows what is free.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="KeepOnDevice" command="SetKeepOnDevice" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Keep the input on the GPU between updates. A new isovalue, tolerance or radius then needs
          no upload, whereas another array or another split of the work does.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Devices" command="AddDevice" clean_command="ClearDevices"
                         repeat_command="1" number_of_elements="0"
                         number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>
          The numbers of the GPUs to use, from 0. With none, the ranks of a node share out the
          visible ones, and each takes as many of its own as save time.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Execution" panel_visibility="advanced">
        <Property name="Backend"/>
        <Property name="Partitions"/>
        <Property name="MemoryLimit"/>
        <Property name="KeepOnDevice"/>
      </PropertyGroup>

      <!-- ParaView shows no label beside a list, so this one gets a heading. -->
      <PropertyGroup label="Execution: Devices (none for all)" panel_visibility="advanced">
        <Property name="Devices"/>
      </PropertyGroup>
