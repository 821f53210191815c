<maplayer type="raster">
  <id>geohex_layer_$name</id><layername>$title</layername><datasource>$source</datasource>
  <provider>gdal</provider><srs>$crs</srs>
  <flags><Identifiable>0</Identifiable><Removable>1</Removable></flags>
  <pipe>
    <rasterrenderer type="multibandcolor" opacity="1" redBand="1" greenBand="2" blueBand="3" alphaBand="$alpha_band"/>
    <rasterresampler zoomedInResampler="bilinear" zoomedOutResampler="bilinear" maxOversampling="2"/>
  </pipe>
</maplayer>
