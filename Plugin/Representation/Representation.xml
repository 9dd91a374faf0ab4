<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <RepresentationProxy name="HalvixSurfaceRepresentation" class="vtkHalvixSurfaceRepresentation"
                         processes="client|renderserver|dataserver"
                         base_proxygroup="representations" base_proxyname="SurfaceRepresentation">
      <Documentation>
        Draws what Surface draws, from the GPU if the surface is still there.
      </Documentation>
    </RepresentationProxy>

    <!-- It exposes no property of its own, so that a state also loads in the Python plugin. -->
    <Extension name="GeometryRepresentation">
      <RepresentationType subproxy="HalvixSurfaceRepresentation" subtype="Surface"
                          text="Halvix Surface"/>
      <SubProxy>
        <Proxy name="HalvixSurfaceRepresentation" proxygroup="representations"
               proxyname="HalvixSurfaceRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
