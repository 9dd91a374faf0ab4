# SPDX-License-Identifier: BSD-3-Clause
"""Lets the compiled plugin's states and scripts name a representation that this one lacks."""


class HalvixSurface:
    """Makes "Halvix Surface" another name of ParaView's "Surface", which gives the same picture."""

    _pvsm_proxy_xml = """
        <ServerManagerConfiguration>
          <ProxyGroup name="representations">
            <Extension name="GeometryRepresentation">
              <RepresentationType subproxy="SurfaceRepresentation" subtype="Surface"
                                  text="Halvix Surface"/>
            </Extension>
          </ProxyGroup>
        </ServerManagerConfiguration>"""
